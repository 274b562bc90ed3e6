import { z } from "zod";
import { type GitHubApi, GitHubError } from "./api";
import { isRateLimited } from "./trouble";

const checkRun = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullish(),
  html_url: z.string().nullish(),
  app: z.object({ id: z.number() }).nullish(),
  check_suite: z.object({ id: z.number() }).nullish(),
  output: z.object({ title: z.string().nullish(), summary: z.string().nullish() }).nullish(),
});
type CheckRun = z.output<typeof checkRun>;

const workflowRun = z.object({
  id: z.number(),
  check_suite_id: z.number(),
  workflow_id: z.number(),
  event: z.string(),
});
type WorkflowRun = z.output<typeof workflowRun>;

const checkRunPage = z.object({ check_runs: z.array(checkRun) }).transform((page) => page.check_runs);
const workflowRunPage = z.object({ workflow_runs: z.array(workflowRun) }).transform((page) => page.workflow_runs);
const jobPage = z.object({ jobs: z.array(z.object({ id: z.number() })) }).transform((page) => page.jobs);

/**
 * A commit's check runs that nothing has replaced. A run is replaced only by a later one of its name from the same
 * workflow and event, or else in the same check suite. `repository` is its path in the API.
 */
export async function currentCheckRuns(
  api: GitHubApi,
  repository: string,
  commit: string,
  matters: (name: string) => boolean = () => true,
): Promise<CheckRun[]> {
  // The default filter goes by the time of completion, which a queued re-run does not have.
  const listed = await api.list(`${repository}/commits/${commit}/check-runs?filter=all`, checkRunPage);
  const runs = listed.filter(({ name }) => matters(name)).sort((a, b) => a.id - b.id);
  if (new Set(runs.map(({ name }) => name)).size === runs.length) return runs;

  const workflows = await api
    .list(`${repository}/actions/runs?head_sha=${commit}`, workflowRunPage)
    .catch(noneIfHidden);
  const workflowOf = ({ check_suite }: CheckRun): WorkflowRun | undefined =>
    workflows.find(({ check_suite_id }) => check_suite_id === check_suite?.id);
  const sourceOf = (run: CheckRun): string => {
    const workflow = workflowOf(run);
    return JSON.stringify([
      run.name,
      run.app?.id,
      workflow ? [workflow.workflow_id, workflow.event] : run.check_suite?.id,
    ]);
  };
  const latest = new Map(runs.map((run) => [sourceOf(run), run]));

  // Two jobs of one workflow run can share a name, and then neither is the other's re-run.
  const current = new Set(latest.values());
  const jobsOf = new Map<number, { id: number }[]>();
  for (const run of runs) {
    const workflow = workflowOf(run);
    if (current.has(run) || !workflow || latest.get(sourceOf(run))?.check_suite?.id !== workflow.check_suite_id)
      continue;
    const jobs =
      jobsOf.get(workflow.id) ??
      (await api.list(`${repository}/actions/runs/${workflow.id}/jobs?filter=latest`, jobPage));
    jobsOf.set(workflow.id, jobs);
    if (jobs.some(({ id }) => id === run.id)) current.add(run);
  }
  return [...current];
}

/** A token may not be allowed to read Actions. Every check suite then counts by itself, which is the stricter rule. */
function noneIfHidden(error: unknown): never[] {
  if (error instanceof GitHubError && (error.status === 403 || error.status === 404) && !isRateLimited(error))
    return [];
  throw error;
}
