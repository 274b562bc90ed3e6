import { retryAfter } from "@/lib/model/backoff";
import type { App } from "@/lib/platform/context";
import { apiAddress, type GitHubError, tokenOf } from "./api";

const OUTAGE_SECONDS = 60;
const SET_UP_SECONDS = 300;
/** GitHub's longest window is an hour. */
const LONGEST_SECONDS = 3660;

/** Why GitHub could not be read, and when to try again. No worker can fix any of these, so all of them wait. */
export function explainTrouble(
  app: App,
  repository: string,
  error: GitHubError,
): { detail: string; retryAfterSeconds: number } {
  const { status, message } = error;
  const { isRateLimit, retryAfterSeconds } = waitAfter(error, app.clock.now());
  if (isRateLimit) {
    const hint = tokenOf(app) ? "" : " Setting GITHUB_TOKEN in the server's environment raises it.";
    return { detail: `GitHub's rate limit is reached.${hint}`, retryAfterSeconds };
  }
  if (status === 401 || status === 403 || status === 404) {
    return {
      detail:
        `GitHub does not show ${repository} ${tokenOf(app) ? "to this token" : "without a token"} (HTTP ${status}: ${message}). ` +
        "Check the name, set GITHUB_TOKEN in the server's environment to a token that can read the repository's " +
        "contents, pull requests, checks and commit statuses, and restart the server.",
      retryAfterSeconds: SET_UP_SECONDS,
    };
  }
  const cause = status === null ? message : `HTTP ${status} (${message})`;
  return { detail: `GitHub could not be read at ${apiAddress(app)}: ${cause}.`, retryAfterSeconds };
}

/** How long the answer asks to be left alone. Without a word on that, a rate limit takes a minute. */
export function waitAfter(
  error: GitHubError,
  now: Date,
  outageSeconds = OUTAGE_SECONDS,
): { isRateLimit: boolean; retryAfterSeconds: number } {
  const asked = askedWait(error, now);
  const isRateLimit = isRateLimited(error);
  const seconds = asked ?? Math.max(outageSeconds, isRateLimit ? OUTAGE_SECONDS : 0);
  return { isRateLimit, retryAfterSeconds: Math.min(Math.max(Math.ceil(seconds), 1), LONGEST_SECONDS) };
}

export function isRateLimited({ status, message, headers }: GitHubError): boolean {
  const asksToWait = headers["retry-after"] !== undefined || headers["x-ratelimit-remaining"] === "0";
  return status === 429 || (status === 403 && (asksToWait || /rate limit/i.test(message)));
}

function askedWait({ headers }: GitHubError, now: Date): number | null {
  const after = retryAfter(headers["retry-after"], now);
  if (after !== undefined) return after;
  if (headers["x-ratelimit-remaining"] !== "0") return null;
  const left = Number(headers["x-ratelimit-reset"]) - now.getTime() / 1000;
  // A reset in the past means that the two clocks disagree.
  return left > 0 ? left : OUTAGE_SECONDS;
}
