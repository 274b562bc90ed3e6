import { backoffSeconds } from "@/lib/model/backoff";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { ForeignAnswer, GitHubError, waitAfter } from "@/lib/review/github";
import { type ForgeAddress, SetUpProblem } from "./address";

const FIRST_SECONDS = 10;
const LONGEST_SECONDS = 300;
const RIGHTS = {
  github: "write pull requests, and read contents, checks and commit statuses",
  gitea: "write the repository and its issues",
};

export interface Trouble {
  detail: string;
  /** It takes a person to mend it. */
  isLasting: boolean;
  retryAfterSeconds: number;
}

/** Why a look at a forge failed. `failures` counts this one too. */
export function explainTrouble(
  error: unknown,
  forge: ForgeAddress | undefined,
  { repoName, failures, now }: { repoName: string; failures: number; now: Date },
): Trouble {
  const lasting = (detail: string): Trouble => ({ detail, isLasting: true, retryAfterSeconds: LONGEST_SECONDS });
  const usual = backoffSeconds(FIRST_SECONDS, failures, LONGEST_SECONDS);
  if (error instanceof SetUpProblem || isRefusal(error)) return lasting(error.message);
  if (!forge || !(error instanceof GitHubError))
    return {
      detail: `Its pull request could not be followed: ${messageOf(error)}`,
      isLasting: false,
      retryAfterSeconds: usual,
    };

  const { label, address, slug, variable, kind } = forge;
  const { status, message } = error;
  const { isRateLimit, retryAfterSeconds } = waitAfter(error, now, usual);
  const passing = (cause: string): Trouble => ({
    detail: `${cause} Muster will ask again.`,
    isLasting: false,
    retryAfterSeconds,
  });
  const setAddress = `\`muster repos set ${repoName} --forge github|gitea --forge-url URL\``;
  if (isRateLimit) return passing(`${label}'s rate limit is reached.`);
  if (error instanceof ForeignAnswer)
    return lasting(`${address} answers, but ${message}. Correct that with ${setAddress}.`);
  if (status === 401 || status === 403 || status === 404) {
    const orAddress = status === 404 ? ` If the address is wrong, correct it with ${setAddress}.` : "";
    return lasting(
      `${label} at ${address} refuses ${variable} for ${slug} (HTTP ${status}: ${message}). Set that variable to a token that may ${RIGHTS[kind]}, and restart the server.${orAddress}`,
    );
  }
  // The next look finds a pull request that someone opened at the same moment.
  const isRefused = status !== null && status < 500 && status !== 408 && !/already exists/i.test(message);
  if (isRefused) return lasting(`${label} refuses the request (HTTP ${status}: ${message}).`);
  return passing(
    `${label} at ${address} does not answer: ${status === null ? message : `HTTP ${status} (${message})`}.`,
  );
}
