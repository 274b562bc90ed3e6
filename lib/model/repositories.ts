import type { ChangesView } from "./views/history";

export const LAND_METHODS = ["merge", "push", "pull-request"] as const;
export type LandMethod = (typeof LAND_METHODS)[number];

export const FORGES = ["github", "gitea"] as const;

// Stricter than git's own rules, and never something that git could read as an option.
export const BRANCH_NAME = /^(?!.*(\.\.|\/\/|\/\.|\.lock(\/|$)|[./]$))(?!HEAD$)[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u;

/** What a card says of its accepted commit. `open` waits in a pull request, and `failed` needs a person. */
export const LANDING_STATES = ["unlanded", "queued", "open", "failed", "landed"] as const;
export type LandingState = (typeof LANDING_STATES)[number];

/** Nothing will land such work until someone asks. */
export const NOT_LANDED = ["unlanded", "failed"] as const;

/** A landing that Muster has yet to finish. `moving` has passed its gates, and `pushed` lacks its pull request. */
export const UNDER_WAY = ["queued", "checking", "moving", "pushed"] as const;

/** `conflict` and `returned` go back to the maker. `failed` is no fault of the work's. */
export const LANDING_STATUSES = [
  ...UNDER_WAY,
  "open",
  "landed",
  "conflict",
  "returned",
  "failed",
  "cancelled",
] as const;
export type LandingStatus = (typeof LANDING_STATUSES)[number];

export function isUnderWay(status: string): boolean {
  return UNDER_WAY.some((candidate) => candidate === status);
}

/** What a repository is, whatever path leads to it. */
export interface Identity {
  rootCommit: string | null;
  remote: string | null;
}

/**
 * Forks and mirrors share a first commit and a name. Projects from one template share only the commit, and a shallow
 * clone shares only the remote.
 */
export function isSameProject(one: Identity, other: Identity): boolean {
  if (isSameRemote(one.remote, other.remote)) return true;
  if (one.rootCommit === null || one.rootCommit !== other.rootCommit) return false;
  return one.remote === null || other.remote === null || nameIn(one.remote) === nameIn(other.remote);
}

export function isSameRemote(one: string | null, other: string | null): boolean {
  return one !== null && other !== null && remoteKey(one) === remoteKey(other);
}

/** The host and path of a remote, alike for its HTTPS, SSH and scp spellings. */
function remoteKey(url: string): string {
  return url
    .replace(/^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?/i, "$1")
    .replace(/^(?:[^/@]*@)?([^/:]+):\/?/, "$1/")
    .replace(/\/*(\.git)?\/*$/, "")
    .toLowerCase();
}

export function nameIn(location: string): string {
  return remoteKey(location).split("/").at(-1) ?? "";
}

export function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\s]*@/gi, "$1");
}

/** A place is a URL unless it is an absolute path. */
export function isUrl(location: string): boolean {
  return !location.startsWith("/");
}

/** The number of files that a card changes by itself, apart from its parents' unlanded work. */
export function ownFileCount(changes: ChangesView | null | undefined): number {
  return changes?.own_file_count ?? changes?.file_count ?? 0;
}

/** What changed since this reviewer last decided on the card. Someone who never did has seen nothing of it. */
export function sinceFor(changes: ChangesView, reviewer: string): ChangesView["since"] {
  const all = [...(changes.since ? [changes.since] : []), ...(changes.since_earlier ?? [])];
  return all.find(({ reviewers }) => reviewers?.includes(reviewer) ?? true) ?? null;
}
