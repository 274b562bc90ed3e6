import { expect, onTestFinished, test } from "vitest";
import { startGitHubServer } from "@/lib/testing/github-server";
import { createWorld } from "@/lib/testing/world";
import { readContract } from ".";

const saying = (state: string, words: string) => ({ state, detail: expect.stringContaining(words) });

async function setUp(env = {}) {
  const github = await startGitHubServer();
  onTestFinished(github.close);
  const { app, clock } = createWorld({ ...github.env, ...env });
  const read = ({ contract = github.repository, published = github.pullRequest, commit = github.state.head } = {}) =>
    readContract(app, contract, { metadata: { published_pr: published }, commit });
  return { github, app, clock, read };
}

test("the latest run of a required check decides, on whichever page it is", async () => {
  const { github, read } = await setUp();
  expect(await read()).toMatchObject({ ...saying("pending", "test (not reported yet)"), retryAfterSeconds: 30 });
  const states = { failure: "failed", queued: "pending", neutral: "passed", cancelled: "failed", skipped: "passed" };
  for (const [result, state] of Object.entries(states)) {
    github.report("test", result);
    for (const optional of ["a", "b", "c"]) github.report(optional, "failure");
    expect(await read()).toMatchObject({ ...saying(state, `test (${result})`), pullRequest: github.pullRequest });
  }
  github.state.head = "b".repeat(40);
  expect((await read()).state).toBe("pending");
});

test("a check that failed in one workflow or event is not mended by its name in another", async () => {
  const { github, read } = await setUp();
  const push = github.runWorkflow(1, "push");
  push.job("test", "failure");
  github.runWorkflow(1, "pull_request").job("test", "skipped");
  github.runWorkflow(2, "push").job("test", "success");
  expect(await read()).toMatchObject(saying("failed", "test (failure)"));

  push.rerun();
  push.job("test", "queued");
  expect((await read()).state).toBe("pending");
  github.runWorkflow(1, "push").job("test", "success");
  expect((await read()).state).toBe("passed");

  github.report("test", "failure", 2);
  github.report("test", "success", 3);
  expect((await read()).state).toBe("failed");
});

test("two jobs of one workflow run that share a name must both pass", async () => {
  const { github, read } = await setUp();
  const run = github.runWorkflow(1, "push");
  for (const result of ["failure", "success"]) run.job("test", result);
  expect((await read()).state).toBe("failed");
  run.rerun();
  for (const result of ["success", "success"]) run.job("test", result);
  expect((await read()).state).toBe("passed");
});

test("where the token cannot read Actions every check suite counts, and a rate limit is not taken for that", async () => {
  const { github, clock, read } = await setUp();
  for (const result of ["failure", "success"]) github.runWorkflow(1, "push").job("test", result);
  const later = { "retry-after": new Date(clock.now().getTime() + 90_000).toUTCString() };
  for (const [headers, expected] of [
    [{}, { state: "failed" }],
    [later, { state: "pending", retryAfterSeconds: 90 }],
  ] as const) {
    github.state.intercept = (path) => (path.includes("/actions/") ? { status: 403, headers } : undefined);
    expect(await read()).toMatchObject(expected);
  }
});

test("protection and rulesets add up, and a pinned check counts only from its app", async () => {
  const { github, read } = await setUp();
  Object.assign(github.state, {
    base: "release/1.0",
    protection: [{ context: "test", app_id: 5 }],
    rulesets: [[{ context: "lint" }], [{ context: "deploy", integration_id: 6 }]],
    apps: { shipper: 6 },
  });
  github.report("test", "success", 99);
  github.reportStatus("lint", "pending");
  github.reportStatus("deploy", "success", "someone");
  expect(await read()).toMatchObject(saying("pending", "3 of 3"));
  github.report("test", "success", 5);
  github.reportStatus("lint", "success");
  github.reportStatus("deploy", "success", "shipper[bot]");
  expect(await read()).toMatchObject(saying("passed", "3 of 3"));
  github.report("lint", "success");
  github.reportStatus("lint", "error");
  expect(await read()).toMatchObject(saying("failed", "lint (error)"));
});

test("green checks on the wrong pull request or commit prove nothing", async () => {
  const { github, app, read } = await setUp();
  github.report("test", "success");
  const other = github.pullRequest.replace("/7", "/8");
  for (const [input, words] of [
    [{ published: "" }, "metadata.published_pr"],
    [{ published: "https://example.com/acme/widgets/pull/7" }, "names no pull request"],
    [{ contract: "acme/gadgets" }, "not a pull request of acme/gadgets"],
    [{ contract: other }, "is bound to"],
    [{ published: other }, "There is no pull request"],
    [{ commit: "c".repeat(40) }, "Commit and push"],
  ] as const) {
    expect(await read(input)).toMatchObject(saying("failed", words));
  }
  expect((await readContract(app, github.pullRequest, { metadata: null, commit: null })).state).toBe("passed");
  github.state.closed = true;
  expect(await read()).toMatchObject(saying("failed", "closed without being merged"));
  github.state.merged = true;
  expect((await read({ contract: "ACME/Widgets" })).state).toBe("passed");
  github.state.protection = [];
  expect(await read()).toMatchObject(saying("failed", "no required checks"));
});

test("a push while the checks are read does not pass", async () => {
  const { github, read } = await setUp();
  github.report("test", "success");
  github.state.intercept = (path) => {
    if (path.includes("/statuses")) github.state.head = "b".repeat(40);
    return undefined;
  };
  expect(await read()).toMatchObject(saying("pending", "changed while"));
});

test.each([
  [{ status: 401 }, "set GITHUB_TOKEN", 300],
  [{ status: 403 }, "set GITHUB_TOKEN", 300],
  [{ status: 404 }, "set GITHUB_TOKEN", 300],
  [{ status: 429, headers: { "retry-after": "17" } }, "rate limit", 17],
  [{ status: 403, body: { message: "You have exceeded a secondary rate limit" } }, "rate limit is reached", 60],
  [{ status: 502 }, "HTTP 502", 60],
  [{ status: 200, body: "<html>" }, "Check GITHUB_API_URL", 60],
  [{ status: 301, headers: { location: "/again" } }, "redirects too often", 60],
])("%j waits, and says why", async (reply, words, retryAfterSeconds) => {
  const { github, read } = await setUp();
  github.state.intercept = () => reply;
  expect(await read()).toMatchObject({ ...saying("pending", words), retryAfterSeconds });
});

test("a spent quota waits for its reset, and silence or a closed port for a minute", async () => {
  const { github, clock, read } = await setUp();
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(clock.now().getTime() / 1000 + 900) };
  github.state.intercept = () => ({ status: 403, headers });
  expect(await read()).toMatchObject({ state: "pending", retryAfterSeconds: 900 });
  github.state.intercept = () => new Promise<never>(() => {});
  const [silent] = await Promise.all([read(), clock.elapse(60)]);
  expect(silent).toMatchObject(saying("pending", "did not answer in time"));
  await github.close();
  expect(await read()).toMatchObject({ ...saying("pending", github.url), retryAfterSeconds: 60 });
});

test("unreadable rulesets are not taken for none, unless the plan has none", async () => {
  const { github, read } = await setUp();
  github.report("test", "success");
  for (const [message, state] of Object.entries({ Forbidden: "pending", "Upgrade to GitHub Pro": "passed" })) {
    github.state.intercept = (path) => (path.includes("/rules/") ? { status: 403, body: { message } } : undefined);
    expect((await read()).state).toBe(state);
  }
});

test("the token follows a redirect at home, and nothing leads it elsewhere", async () => {
  const { github, read } = await setUp({ GITHUB_TOKEN: "", GH_TOKEN: "second-choice" });
  const elsewhere = await startGitHubServer();
  onTestFinished(elsewhere.close);
  github.report("test", "success");
  github.state.intercept = (path) =>
    path.includes("/old/") ? { status: 301, headers: { location: path.replace("/old/", "/widgets/") } } : undefined;
  expect((await read({ contract: "https://github.com/acme/old/pull/7", published: "" })).state).toBe("passed");
  expect(github.requests.at(-1)?.headers.authorization).toBe("Bearer second-choice");

  const headers = { location: elsewhere.url, link: `<${elsewhere.url}/more>; rel="next"` };
  for (const status of [200, 302]) {
    github.state.intercept = (path) => (path.includes("/statuses") ? { status, body: [], headers } : undefined);
    expect(await read()).toMatchObject(saying("pending", "another origin"));
  }
  expect(elsewhere.requests).toEqual([]);
});
