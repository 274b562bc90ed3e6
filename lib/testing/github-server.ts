import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface GitHubReply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** Answers a request that the stand-in's own routes know nothing of. */
export type GitHubRoutes = (method: string, url: URL, body: Record<string, string>) => GitHubReply | undefined;

/** Small, so that every list is paged. */
const PAGE_SIZE = 2;
const NOT_FOUND: GitHubReply = { status: 404, body: { message: "Not Found" } };

/**
 * A stand-in, on loopback, for GitHub's REST API. It has one open pull request, whose base requires the check "test",
 * which nothing has reported yet. Give `env` to the app, change `state` at will, and close it.
 */
export async function startGitHubServer(routes?: GitHubRoutes) {
  const repository = "acme/widgets";
  const requests: { path: string; headers: IncomingHttpHeaders }[] = [];
  const state = {
    head: "a".repeat(40),
    base: "main",
    closed: false,
    merged: false,
    protection: [{ context: "test", app_id: null }] as { context: string; app_id: number | null }[],
    rulesets: [] as { context: string; integration_id?: number }[][],
    apps: {} as Record<string, number>,
    /** A write is carried out, and the connection then breaks. */
    losesAnswers: false,
    /** Answers in the stand-in's place whenever it returns a reply. */
    intercept: (_path: string): GitHubReply | undefined | Promise<GitHubReply | undefined> => undefined,
  };
  const runs: { head_sha: string }[] = [];
  const statuses: { head_sha: string }[] = [];
  /** By the id of their check suite. `jobs` are the check runs of the latest attempt. */
  const workflowRuns = new Map<number, { workflow_id: number; event: string; head_sha: string; jobs: number[] }>();

  function answer(url: URL): GitHubReply {
    const path = decodeURIComponent(url.pathname).replace(new RegExp(`^/repos/${repository}`, "i"), "~");
    const ok = (body: unknown) => ({ status: 200, body });
    const [, commit, list] = /^~\/commits\/(\w+)\/(check-runs|statuses)$/.exec(path) ?? [];
    const onCommit = ({ head_sha }: { head_sha: string }) => head_sha === commit;
    if (list === "statuses") return page(url, statuses.filter(onCommit));
    if (list) return page(url, runs.filter(onCommit), "check_runs");
    if (path === "~/actions/runs") {
      const all = [...workflowRuns].map(([id, run]) => ({ ...run, id: id + 1000, check_suite_id: id }));
      return page(
        url,
        all.filter(({ head_sha }) => head_sha === url.searchParams.get("head_sha")),
        "workflow_runs",
      );
    }
    const jobs = workflowRuns.get(Number(/^~\/actions\/runs\/(\d+)\/jobs$/.exec(path)?.[1]) - 1000)?.jobs;
    if (jobs)
      return page(
        url,
        jobs.map((id) => ({ id })),
        "jobs",
      );
    if (path === "~") return ok({ full_name: repository });
    if (path === "~/pulls/7") {
      const { closed, merged, head, base } = state;
      return ok({ state: closed ? "closed" : "open", merged, head: { sha: head }, base: { ref: base } });
    }
    if (path === `~/branches/${state.base}`) {
      const checks = state.protection;
      const enforcement_level = checks.length > 0 ? "everyone" : "off";
      const contexts = checks.map(({ context }) => context);
      return ok({ protection: { required_status_checks: { enforcement_level, contexts, checks } } });
    }
    if (path === `~/rules/branches/${state.base}`) {
      const rules = state.rulesets.map((required_status_checks) => ({
        type: "required_status_checks",
        parameters: { required_status_checks },
      }));
      return page(url, [{ type: "deletion" }, ...rules]);
    }
    const id = state.apps[path.replace("/apps/", "")];
    return id ? ok({ id }) : NOT_FOUND;
  }

  const server = createServer(async (request, response) => {
    const { url: path = "", method = "GET", headers } = request;
    const body = JSON.parse((await text(request)) || "{}");
    requests.push({ path, headers });
    const reply =
      (await state.intercept(path)) ?? routes?.(method, new URL(path, url), body) ?? answer(new URL(path, url));
    if (state.losesAnswers && method !== "GET") return void response.destroy();
    response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
    response.end(JSON.stringify(reply.body ?? { message: "Refused" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: { GITHUB_API_URL: url, GITHUB_TOKEN: "made-up-github-token" },
    repository,
    pullRequest: `https://github.com/${repository}/pull/7`,
    requests,
    state,
    /** Adds a check run to the head commit. `result` is a conclusion, or "queued" or "in_progress". */
    report(name: string, result: string, appId = 1, suite = appId) {
      const going = result === "queued" || result === "in_progress";
      const progress = going ? { status: result, conclusion: null } : { status: "completed", conclusion: result };
      const run = {
        id: runs.length + 1,
        name,
        head_sha: state.head,
        app: { id: appId },
        check_suite: { id: suite },
        ...progress,
      };
      runs.unshift(run);
      workflowRuns.get(suite)?.jobs.push(run.id);
    },
    /** Starts a workflow on the head commit, with a check suite of its own. */
    runWorkflow(workflow_id: number, event: string) {
      const suite = 100 + workflowRuns.size;
      const run = { workflow_id, event, head_sha: state.head, jobs: [] as number[] };
      workflowRuns.set(suite, run);
      return {
        job: (name: string, result: string) => this.report(name, result, 1, suite),
        rerun: () => void run.jobs.splice(0),
      };
    },
    /** Adds a commit status to the head commit. */
    reportStatus(context: string, result: string, login = "ci") {
      const status = { id: statuses.length + 1, context, state: result, head_sha: state.head, creator: { login } };
      statuses.unshift(status);
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export function page(url: URL, all: unknown[], key?: string): GitHubReply {
  const number = Number(url.searchParams.get("page") ?? 1);
  const items = all.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
  url.searchParams.set("page", String(number + 1));
  return {
    status: 200,
    body: key ? { total_count: all.length, [key]: items } : items,
    headers: number * PAGE_SIZE < all.length ? { link: `<${url}>; rel="next"` } : {},
  };
}
