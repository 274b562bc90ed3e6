import { RequestError } from "@agentclientprotocol/sdk/unstable";
import { clip } from "@/lib/model/format";
import type { Failure } from "@/lib/runner/driver";

/** A lane or card that cannot work as it is set up. The message says what to change. */
export class SetupError extends Error {}

const AUTH_REQUIRED = -32000;
const MAX_ERROR_CHARACTERS = 1000;
const MAX_WAIT_SECONDS = 7 * 86_400;

/**
 * A bare number could be a line, a port or a count of tokens, so a code counts only where the text calls it a status.
 */
const status = (codes: string): string =>
  String.raw`(?:\b(?:http|status|code|error)(?:_?(?:status|code))?\W{1,4}|^)(?:${codes})\b(?![.,]\d)`;
const RATE_LIMITED = new RegExp(
  `${status("429")}|rate[ _.-]?limit|too many requests|usage[ _]?limit|hit your limit|quota (?:exceeded|exhausted)|(?:insufficient_|exceeded your current )quota|resource[ _]exhausted`,
  "i",
);
const UNAUTHORIZED = new RegExp(
  `${status("401|403")}|unauthori[sz]ed|auth(?:entication)?[ _](?:required|failed|error)|(?:invalid|incorrect|missing)[ _](?:x-)?api[ _-]?key|not logged in`,
  "i",
);

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, m: 60, s: 1, h: 3600, d: 86_400 };
const AMOUNT = String.raw`(\d+(?:\.\d+)?)\s*(ms|milliseconds?|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?![a-z])`;
const WAIT = new RegExp(String.raw`(?:again|retry|resets?)[ -](?:in|after)\W{1,3}((?:${AMOUNT}[ ,]*(?:and )?)+)`, "i");
const RETRY_AFTER = /retry[ _-]?after(?:_seconds)?\W{1,4}(\d+)\b/i;
const RESET_TIME = /(?:again|resets?|until)[ _a-z]{0,6}\W{1,4}(\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d))/i;

/**
 * Looks for a provider's failure in the text of an error, never in an ordinary reply. Null if the provider is not at
 * fault.
 */
export function providerFailure(text: string, now: Date = new Date()): Failure | null {
  if (RATE_LIMITED.test(text)) return rateLimited(text, now);
  return UNAUTHORIZED.test(text) ? unauthorized(shortened(text)) : null;
}

export function rateLimited(text: string, now: Date = new Date()): Failure {
  const seconds = secondsToReset(text, now);
  const wait = seconds > 0 ? { retry_after_seconds: Math.min(MAX_WAIT_SECONDS, Math.ceil(seconds)) } : {};
  return { outcome: "rate_limited", error: `The provider's rate limit was reached: ${shortened(text)}`, ...wait };
}

function unauthorized(said: string): Failure {
  const error = `The agent's credentials were refused. Sign it in or correct its key, then resume the lane. It said: ${said}`;
  return { outcome: "unauthorized", error };
}

/** What an agent's error answer means for the run. */
export function requestFailure(error: RequestError, name: string, otherwise: Failure["outcome"]): Failure {
  const text =
    Object.keys(error.data ?? {}).length === 0 ? error.message : `${error.message} ${JSON.stringify(error.data)}`;
  const said = shortened(text);
  if (error.code === AUTH_REQUIRED) return providerFailure(text) ?? unauthorized(said);
  return providerFailure(text) ?? { outcome: otherwise, error: `${name} answered with an error: ${said}` };
}

export function isRequestError(error: unknown): error is RequestError {
  return error instanceof RequestError;
}

function secondsToReset(text: string, now: Date): number {
  const wait = WAIT.exec(text)?.[1];
  if (wait) {
    const parts = [...wait.toLowerCase().matchAll(new RegExp(AMOUNT, "g"))];
    return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * unitSeconds(unit), 0);
  }
  const time = RESET_TIME.exec(text)?.[1];
  return time ? (Date.parse(time) - now.getTime()) / 1000 : Number(RETRY_AFTER.exec(text)?.[1]);
}

function unitSeconds(unit: string): number {
  return UNIT_SECONDS[unit === "ms" || unit.startsWith("mil") ? "ms" : unit.charAt(0)] ?? 0;
}

function shortened(text: string): string {
  return clip(text.trim(), MAX_ERROR_CHARACTERS);
}
