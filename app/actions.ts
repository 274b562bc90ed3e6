"use server";

import { invoke, isOperationName } from "@/lib/api/operations";
import { Refusal, type Result } from "@/lib/model/errors";
import { currentApp } from "./_server/app";
import { requireCaller, toResult } from "./_server/caller";

/** Every write from a page. The rules are the operation's own, as they are for REST and the CLI. */
export async function perform(name: string, input: unknown, idempotencyKey?: string): Promise<Result<unknown>> {
  return toResult(async () => {
    const actor = await requireCaller();
    // Sessions have actions of their own, which limit guesses and set the cookie.
    if (!isOperationName(name) || name.startsWith("sessions.")) {
      throw new Refusal("not_found", "There is no such operation.");
    }
    const key = typeof idempotencyKey === "string" ? idempotencyKey : undefined;
    return invoke(currentApp(), actor, name, input, { idempotencyKey: key });
  });
}
