"use server";

import { parseSetCookie } from "cookie";
import { cookies, headers } from "next/headers";
import { currentApp } from "@/app/_server/app";
import { findCaller, toResult } from "@/app/_server/caller";
import { limitSignIns, requireKnownHost, sessionCookie } from "@/lib/api/http";
import { invoke } from "@/lib/api/operations";
import { can, STRANGER } from "@/lib/model/access";
import type { Result } from "@/lib/model/errors";

export async function signIn(name: string, password: string): Promise<Result<void>> {
  return toResult(async () => {
    const app = currentApp();
    requireKnownHost(app.home, await headers());
    const { session } = await limitSignIns(app, { name, headers: await headers() }, () =>
      invoke(app, STRANGER, "sessions.signIn", { name, password }),
    );
    await setSession(session);
  });
}

export async function signOut(): Promise<Result<void>> {
  return toResult(async () => {
    const actor = await findCaller();
    if (actor && can(actor, "account")) await invoke(currentApp(), actor, "sessions.signOut", {});
    await setSession(null);
  });
}

async function setSession(secret: string | null): Promise<void> {
  const { name, value = "", ...attributes } = parseSetCookie(sessionCookie(currentApp().home, await headers(), secret));
  (await cookies()).set(name, value, attributes);
}
