import { z } from "zod";
import { type GitHubApi, nullIfMissing } from "./api";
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

const checkRun = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullish(),
  html_url: z.string().nullish(),
  app: z.object({ id: z.number() }).nullish(),
  output: z.object({ title: z.string().nullish(), summary: z.string().nullish() }).nullish(),
});
const checkRunPage = z.object({ check_runs: z.array(checkRun) }).transform((page) => page.check_runs);

const commitStatus = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  target_url: z.string().nullish(),
  creator: z.object({ login: z.string() }).nullish(),
});

/** One result for each required check. Where a check run and a commit status share its name, both must pass. */
export async function resultsOf(
  api: GitHubApi,
  repository: string,
  commit: string,
  required: RequiredCheck[],
): Promise<CheckResult[]> {
  const path = `/repos/${repository}/commits/${commit}`;
  const sources = [await checkRuns(api, path), await statuses(api, path, required)];
  return required.map(({ name, appId }) => {
    const latest = sources.flatMap((reports) =>
      reports
        .filter((report) => report.name === name && (appId === null || report.appId === appId))
        .sort((a, b) => b.id - a.id)
        .slice(0, 1),
    );
    const worst = latest.find(({ state }) => state === "failed") ?? latest.find(({ state }) => state === "pending");
    const word = appId === null ? "not reported yet" : `not reported yet by app ${appId}`;
    return worst ?? latest[0] ?? { name, state: "pending", word };
  });
}

export async function checkRuns(api: GitHubApi, path: string): Promise<Report[]> {
  // The default filter goes by the time of completion, which a queued re-run does not have.
  const runs = await api.list(`${path}/check-runs?filter=all`, checkRunPage);
  return runs.map(({ id, name, status, conclusion, html_url, app, output }) => {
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
