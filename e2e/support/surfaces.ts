import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { SESSION_COOKIE } from "@/lib/api/http/security";
import type { OperationName } from "@/lib/api/operations/types";
import type { ErrorCode, Result } from "@/lib/model/errors";
import { dumpDatabase } from "./database";
import { CHECKOUT, type Install } from "./install";

/** One request, as each surface spells it. */
export interface Attempt {
  operation: OperationName;
  input: Record<string, unknown>;
  rest: [method: string, path: string, body?: object];
  cli: string[];
}

export const OWNER = Symbol("the owner");
/** A token, the owner, or null for no credential at all. */
export type Caller = string | typeof OWNER | null;

const STATUS: Partial<Record<ErrorCode, number>> = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
};

export function actionId(name: string): string {
  const manifest = join(CHECKOUT, "dist/web/.next/server/server-reference-manifest.json");
  const actions: Record<string, { exportedName?: string }> = JSON.parse(readFileSync(manifest, "utf8")).node;
  const [id] = Object.entries(actions).find(([, action]) => action.exportedName === name) ?? [];
  if (!id) throw new Error(`${manifest} lists no action named ${name}.`);
  return id;
}

const NAMED_ACTIONS: Partial<Record<OperationName, string>> = {
  "cards.claim": "claimCard",
  "cards.block": "blockCard",
  "cards.unblock": "unblockCard",
  "cards.complete": "completeCard",
  "cards.requestReview": "requestReview",
  "cards.approve": "approveCard",
  "cards.requestChanges": "requestChanges",
  "cards.reject": "rejectCard",
};

/** Sends a write as a page does: through its server action, or else by REST with the cookie. */
export async function perform(
  muster: Install,
  secret: string | null,
  operation: OperationName,
  input: unknown,
  key?: string,
): Promise<Result<unknown>> {
  const named = NAMED_ACTIONS[operation];
  if (named) return callAction(muster, secret, named, [input, key]);
  const response = await fetch(`${muster.url}/api/v1/operations/${operation}`, {
    method: "POST",
    headers: { ...asPage(muster, secret), "content-type": "application/json", ...(key && { "idempotency-key": key }) },
    body: JSON.stringify(input),
  });
  const body = await response.json();
  return response.ok ? { ok: true, value: body } : { ok: false, error: body.error };
}

function asPage(muster: Install, secret: string | null) {
  return { origin: muster.url, ...(secret && { cookie: `${SESSION_COOKIE}=${secret}` }) };
}

/** Calls a server action as a page's script does. */
async function callAction(
  muster: Install,
  secret: string | null,
  name: string,
  args: unknown[],
): Promise<Result<unknown>> {
  const response = await fetch(`${muster.url}/boards/default`, {
    method: "POST",
    headers: { "next-action": actionId(name), ...asPage(muster, secret) },
    body: JSON.stringify(args),
  });
  const flight = await response.text();
  const result = /^[\da-f]+:(\{"ok":.*)$/m.exec(flight)?.[1];
  if (!result) throw new Error(`The action answered ${response.status} with no result: ${flight.slice(0, 500)}`);
  return JSON.parse(result);
}

/** Tries the request as a page sends it, and through REST and the CLI. Each must refuse it, and no row may change. */
export async function expectRefused(
  muster: Install,
  caller: Caller,
  attempt: Attempt,
  code: ErrorCode,
  reason: RegExp,
) {
  const secret = caller === OWNER ? muster.ownerKey : caller;
  const error = { code, message: expect.stringMatching(reason) };
  const surfaces = {
    page: async () => {
      expect(await perform(muster, secret, attempt.operation, attempt.input)).toMatchObject({ ok: false, error });
    },
    REST: async () => {
      const [method, path, body] = attempt.rest;
      expect(await muster.rest(method, path, { token: secret, body })).toMatchObject({
        status: STATUS[code],
        body: { error },
      });
    },
    CLI: async () => {
      const identity =
        caller === OWNER ? {} : caller === null ? { env: { MUSTER_URL: muster.url } } : { token: caller };
      // With no token the CLI may refuse by itself, in words of its own.
      const stderr = expect.stringMatching(caller === null ? /token/i : reason);
      expect(await muster.cli(attempt.cli, identity)).toMatchObject({ code: 1, stderr });
    },
  };
  const before = dumpDatabase(muster);
  for (const [surface, refused] of Object.entries(surfaces)) {
    await test.step(`${attempt.cli.join(" ")}: ${surface}`, async () => {
      await refused();
      expect(dumpDatabase(muster)).toEqual(before);
    });
  }
}
