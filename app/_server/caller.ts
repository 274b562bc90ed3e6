import { headers } from "next/headers";
import { cache } from "react";
import { credentialOf, limitRequests, requireKnownHost } from "@/lib/api/http";
import { authenticate, toRefusal } from "@/lib/api/operations";
import type { Actor } from "@/lib/model/access";
import { isRefusal, Refusal, type Result } from "@/lib/model/errors";
import { currentApp } from "./app";

/** Whom this request's cookie or bearer token stands for. */
export const requireCaller = cache(async (): Promise<Actor> => {
  const sent = await headers();
  const app = currentApp();
  requireKnownHost(app.home, sent);
  const credential = credentialOf(sent);
  if (!credential) throw new Refusal("unauthenticated", "Sign in, or send a bearer token.");
  const actor = await authenticate(app, credential.secret);
  await limitRequests(app, actor);
  return actor;
});

export async function findCaller(): Promise<Actor | null> {
  try {
    return await requireCaller();
  } catch (error) {
    if (isRefusal(error, "unauthenticated")) return null;
    throw error;
  }
}

/** Next hides the message of whatever a server action throws, so a refusal travels as a value. */
export async function toResult<Value>(work: () => Promise<Value>): Promise<Result<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: toRefusal(currentApp(), error).toJSON() };
  }
}
