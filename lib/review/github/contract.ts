import type { Metadata } from "@/lib/model/fields";
import { clip, plural } from "@/lib/model/format";
import type { App } from "@/lib/platform/context";
import { withDeadline } from "@/lib/platform/system/deadline";
import { apiAddress, GitHubApi, GitHubError } from "./api";
import { nameIn, type PullRequestName, readPullRequest } from "./pull-request";
import { requiredChecks } from "./required";
import { type CheckResult, type CheckState, resultsOf } from "./results";
import { explainTrouble } from "./trouble";

const TIMEOUT_SECONDS = 60;
const POLL_SECONDS = 30;

export interface ContractReading {
  state: CheckState;
  detail: string;
  /** Null if none was named, or if it does not exist: a mistyped number must not bind a card. */
  pullRequest: string | null;
  /** Zero unless the contract is pending. */
  retryAfterSeconds: number;
}

type Finding = Pick<ContractReading, "state" | "detail">;

const failed = (detail: string): Finding => ({ state: "failed", detail });
const unnamed = (detail: string): ContractReading => ({ ...failed(detail), pullRequest: null, retryAfterSeconds: 0 });

/** Whether GitHub's required checks pass on exactly what was handed off. Nothing that GitHub does makes it throw. */
export async function readContract(
  app: App,
  contract: string,
  handoff: { metadata: Metadata | null; commit: string | null },
  signal?: AbortSignal,
): Promise<ContractReading> {
  const name = nameIn(contract, handoff.metadata?.published_pr, apiAddress(app));
  if (typeof name === "string") return unnamed(name);
  const late = (): Error => new GitHubError("it did not answer in time");
  try {
    const finding = await withDeadline(app.clock, { seconds: TIMEOUT_SECONDS, signal, late }, (deadline) =>
      examine(new GitHubApi(app, deadline), name, handoff.commit),
    );
    if (!finding) return unnamed(`There is no pull request ${name.url}.`);
    return { ...finding, pullRequest: name.url, retryAfterSeconds: finding.state === "pending" ? POLL_SECONDS : 0 };
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof GitHubError)) throw error;
    return { state: "pending", pullRequest: name.url, ...explainTrouble(app, name.repository, error) };
  }
}

async function examine(api: GitHubApi, name: PullRequestName, commit: string | null): Promise<Finding | null> {
  const pull = await readPullRequest(api, name);
  if (!pull) return null;
  if (pull.state === "closed" && !pull.merged) return failed(`${name.url} was closed without being merged.`);
  const head = pull.head.sha;
  if (commit !== null && head !== commit) {
    return failed(
      `The head of ${name.url} is ${head}, but the hand-off is of ${commit}. Commit and push all of the work, then hand off again.`,
    );
  }
  const required = await requiredChecks(api, name.repository, pull.base.ref);
  if (required.length === 0) {
    return failed(
      `The branch ${pull.base.ref} of ${name.repository} has no required checks, so GitHub proves nothing. Require one in its branch protection or in a ruleset.`,
    );
  }
  const results = await resultsOf(api, name.repository, head, required);
  if (JSON.stringify(await readPullRequest(api, name)) !== JSON.stringify(pull)) {
    return { state: "pending", detail: `${name.url} changed while its checks were read.` };
  }
  return summarise(results, `${head.slice(0, 12)} of ${name.url}`);
}

function summarise(results: CheckResult[], subject: string): Finding {
  const having = (state: CheckState): CheckResult[] => results.filter((result) => result.state === state);
  const state = (["failed", "pending"] as const).find((worst) => having(worst).length > 0) ?? "passed";
  const listed = having(state).map(
    ({ name, word, url }) => `${name} (${word}${state === "failed" && url ? `, ${url}` : ""})`,
  );
  const count = `${listed.length} of ${plural(results.length, "required check")}`;
  return { state, detail: clip(`${count} ${state} on ${subject}: ${listed.join(", ")}.`, 4000) };
}
