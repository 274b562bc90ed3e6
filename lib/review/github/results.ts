import { z } from "zod";
import { type GitHubApi, nullIfMissing } from "./api";
import { currentCheckRuns } from "./check-runs";
import type { RequiredCheck } from "./required";

export type CheckState = "passed" | "failed" | "pending";

export interface CheckResult {
  name: string;
  state: CheckState;
  /** GitHub's own word for the result. */
  word: string;
  url?: string | null;
}

type Report = CheckResult & { id: number; appId: number | null; said?: string };

const PASSING_CONCLUSIONS = ["success", "neutral", "skipped"];

const commitStatus = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  target_url: z.string().nullish(),
  creator: z.object({ login: z.string() }).nullish(),
});

/** One result for each required check. Every current check run of its name must pass, and so must its latest status. */
export async function resultsOf(
  api: GitHubApi,
  repository: string,
  commit: string,
  required: RequiredCheck[],
): Promise<CheckResult[]> {
  const path = `/repos/${repository}`;
  const runs = await checkRuns(api, path, commit, (name) => required.some((check) => check.name === name));
  const posted = (await statuses(api, `${path}/commits/${commit}`, required)).sort((a, b) => b.id - a.id);
  return required.map(({ name, appId }) => {
    const isFromApp = (report: Report): boolean => appId === null || report.appId === appId;
    const current = [
      ...runs.filter((run) => run.name === name && isFromApp(run)),
      // GitHub compares the names of statuses without letter case.
      ...posted.filter((status) => status.name.toLowerCase() === name.toLowerCase() && isFromApp(status)).slice(0, 1),
    ];
    const worst = current.find(({ state }) => state === "failed") ?? current.find(({ state }) => state === "pending");
    const word = appId === null ? "not reported yet" : `not reported yet by app ${appId}`;
    return worst ?? current[0] ?? { name, state: "pending", word };
  });
}

export async function checkRuns(...where: Parameters<typeof currentCheckRuns>): Promise<Report[]> {
  return (await currentCheckRuns(...where)).map(({ id, name, status, conclusion, html_url, app, output }) => {
    const ended = status === "completed" && conclusion;
    const state = !ended ? "pending" : PASSING_CONCLUSIONS.includes(ended) ? "passed" : "failed";
    const said = [output?.title, output?.summary].filter(Boolean).join("\n\n");
    return { id, name, state, word: ended || status, url: html_url, appId: app?.id ?? null, said };
  });
}

async function statuses(api: GitHubApi, path: string, required: RequiredCheck[]): Promise<Report[]> {
  const appIds = new Map<string | undefined, number | null>();
  const reports: Report[] = [];
  for (const status of await api.list(`${path}/statuses`, z.array(commitStatus))) {
    const { id, context: name, state: word, target_url: url } = status;
    // A status does not carry its app's id, only the name of that app's bot.
    const slug = /^(.+)\[bot\]$/.exec(status.creator?.login ?? "")?.[1];
    if (slug && !appIds.has(slug) && required.some((check) => check.name === name && check.appId !== null)) {
      const app = await api.get(`/apps/${encodeURIComponent(slug)}`, z.object({ id: z.number() })).catch(nullIfMissing);
      appIds.set(slug, app?.id ?? null);
    }
    const state = word === "success" ? "passed" : word === "pending" ? "pending" : "failed";
    reports.push({ id, name, state, word, url, appId: appIds.get(slug) ?? null });
  }
  return reports;
}
