import { z } from "zod";
import { commit } from "@/lib/model/fields";
import { type GitHubApi, nullIfMissing } from "./api";

const ADDRESS = /^https:\/\/([\w.-]+)\/(\w[\w.-]*\/(?!\.+\/)[\w.-]+)\/pull\/([1-9]\d{0,8})(?:[/?#]\S*)?$/;

export interface PullRequestName {
  repository: string;
  number: number;
  url: string;
}

const pullRequest = z.object({
  state: z.string(),
  merged: z.boolean(),
  head: z.object({ sha: commit }),
  base: z.object({ ref: z.string() }),
});
export type PullRequest = z.output<typeof pullRequest>;

/** The pull request that a contract is about, or what the worker must do to name it. */
export function nameIn(contract: string, published: unknown, apiUrl: string): PullRequestName | string {
  const fixed = parseName(contract, apiUrl);
  const given = parseName(published, apiUrl);
  if (fixed) {
    const isOther = given && given.url.toLowerCase() !== fixed.url.toLowerCase();
    return isOther ? `The card is bound to ${fixed.url}, but metadata.published_pr names ${given.url}.` : fixed;
  }
  if (given?.repository.toLowerCase() === contract.toLowerCase()) return given;
  const problem = given ? `${given.url} is not a pull request of ${contract}.` : "The hand-off names no pull request.";
  return `${problem} Open one, and give its address as metadata.published_pr: https://github.com/${contract}/pull/NUMBER`;
}

function parseName(text: unknown, apiUrl: string): PullRequestName | null {
  const [, host, repository, number] = (typeof text === "string" && ADDRESS.exec(text.trim())) || [];
  const ownHost = URL.canParse(apiUrl) ? new URL(apiUrl).hostname.replace(/^api\./, "") : null;
  if (!repository || (host !== "github.com" && host !== ownHost)) return null;
  return { repository, number: Number(number), url: `https://${host}/${repository}/pull/${number}` };
}

/** Null if the repository has no such pull request. A repository that cannot be seen is an error. */
export async function readPullRequest(
  api: GitHubApi,
  { repository, number }: PullRequestName,
): Promise<PullRequest | null> {
  const found = await api.get(`/repos/${repository}/pulls/${number}`, pullRequest).catch(nullIfMissing);
  if (!found) await api.get(`/repos/${repository}`, z.object({}));
  return found;
}
