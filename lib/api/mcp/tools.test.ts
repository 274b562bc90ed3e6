import { expect, test } from "vitest";
import { mcpOverHttp } from "@/lib/testing/mcp";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { servedWorld } from "@/lib/testing/served";
import { cardIn } from "@/lib/testing/staging";

const HERMES = {
  show: "task_id",
  list: "assignee status tenant include_archived limit",
  complete: "task_id summary result metadata created_cards artifacts",
  block: "task_id reason kind",
  request_review: "task_id summary reviewer metadata",
  request_changes: "task_id reason",
  heartbeat: "task_id note",
  comment: "task_id body",
  attach: "task_id filename content_base64 content_type",
  attach_url: "task_id url filename content_type",
  attachments: "task_id",
  create:
    "title assignee body parents tenant priority workspace_kind workspace_path project triage idempotency_key " +
    "max_runtime_seconds initial_status skills model provider",
  link: "parent_id child_id",
  unblock: "task_id",
};

async function working() {
  const world = await servedWorld();
  const { id } = await world.card();
  return { world, id, agent: await mcpOverHttp(world.url, (await world.claim(id)).token) };
}

async function orchestrating() {
  const world = await servedWorld();
  return { world, agent: await mcpOverHttp(world.url, (await world.person("lead", "orchestrator")).token) };
}

test("has Hermes' tools with Hermes' parameters, and every tool takes a board", async () => {
  const world = await servedWorld();
  const { tools } = await (await mcpOverHttp(world.url, world.app.ownerKey)).client.listTools();
  const parameters = new Map(tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties ?? {})]));
  for (const [name, expected] of Object.entries(HERMES)) {
    expect(parameters.get(`kanban_${name}`), name).toEqual(expect.arrayContaining(expected.split(" ")));
  }
  for (const names of parameters.values()) expect(names).toContain("board");
});

test("a worker sees only a worker's tools, and is told so if it calls another", async () => {
  const { agent } = await working();
  const names = (await agent.names()).map((name) => name.replace("kanban_", ""));
  expect(names.join(" ")).toBe(
    "show complete request_review block heartbeat comment intent attach attach_url attachments create link lanes cronjob_manage propose target targets skill",
  );
  expect(await agent.call("kanban_list")).toMatchObject({
    isError: true,
    instead: expect.stringContaining("kanban_block"),
  });
});

test("a viewer's tools only read", async () => {
  const world = await servedWorld();
  const { tools } = await (
    await mcpOverHttp(world.url, (await world.person("guest", "viewer")).token)
  ).client.listTools();
  expect(tools.map((tool) => tool.name)).toContain("kanban_list");
  expect(tools.filter((tool) => !tool.annotations?.readOnlyHint)).toEqual([]);
});

test("a reviewing run can decide, and cannot list or unblock", async () => {
  const world = await servedWorld();
  const id = await cardIn(world, "review");
  const agent = await mcpOverHttp(world.url, (await world.claim(id, await world.person("checker", "reviewer"))).token);
  const names = await agent.names();
  expect(names).toEqual(expect.arrayContaining(["kanban_request_changes", "kanban_approve", "kanban_reject"]));
  expect(names.filter((name) => /list|unblock|request_review/.test(name))).toEqual([]);
  expect((await agent.call("kanban_request_changes", { reason: "No tests" })).next).toContain("End your turn");
  expect(await world.status(id)).toBe("ready");
});

test("a supervised hand-off answers submitted", async () => {
  const world = await servedWorld();
  await world.owner.call("lanes.add", { name: "writer", command: "true" });
  const { id } = await world.card({ assignee: "writer" });
  const { token } = await (await (await scriptedRunner(world)).next()).turn();
  const answer = await (await mcpOverHttp(world.url, token)).call("kanban_request_review", { summary: "Written" });
  expect(answer).toMatchObject({ status: "submitted", next: expect.stringContaining("End your turn") });
  expect(await world.status(id)).toBe("running");
});

test("a fenced token can record an intent, but neither ends the run nor swallows its notices", async () => {
  const world = await servedWorld();
  await world.owner.call("lanes.add", { name: "lead", kind: "opencode", roles: ["orchestrator"] });
  const { id } = await world.card({ assignee: "lead" });
  const turn = await (await (await scriptedRunner(world)).next()).turn();
  const [shell, agent] = [await mcpOverHttp(world.url, turn.token), await mcpOverHttp(world.url, turn.mcp_token)];
  const ending = /complete|request_|_block|heartbeat|approve|reject|schedule|reclaim|archive/;
  expect((await shell.names()).filter((name) => ending.test(name))).toEqual([]);
  await world.owner.call("cards.comment", { id, body: "Use UTC" });
  const begun = await shell.call("kanban_intent", { key: "deploy" });
  expect([begun.state, begun.new_comments]).toEqual(["new", undefined]);
  expect((await agent.call("kanban_list")).new_comments).toHaveLength(1);
  expect(agent.client.getInstructions()).toContain("You are an orchestrator");
});

test("an orchestrator creates a graph in one call", async () => {
  const { world, agent } = await orchestrating();
  const cards = [
    { key: "a", title: "First", tenant: null },
    { title: "Second", parents: "a" },
  ];
  expect((await agent.call("kanban_create_graph", { cards: JSON.stringify(cards) })).error).toBeUndefined();
  const made = await world.owner.call("cards.list", { board: "default" });
  expect(made.map(({ status }) => status)).toEqual(["ready", "todo"]);
});

test("takes arguments as models send them", async () => {
  const { world, id, agent } = await working();
  const sloppy = { title: "Next", assignee: "writer", parents: id, priority: "3", triage: "False", skills: '["sql"]' };
  const { task_id } = await agent.call("kanban_create", { ...sloppy, tenant: "", board: null, workspace_kind: null });
  expect(await world.show(task_id)).toMatchObject({ parents: [id], task: { priority: 3, skills: ["sql"] } });
  await agent.call("kanban_complete", { task_id: null, summary: "Done", metadata: '{"rows":null}', artifacts: null });
  expect((await world.show(id)).handoffs[0]?.metadata).toEqual({ rows: null });
});

test.each([
  ["kanban_complete", {}, "summary or a result"],
  ["kanban_complete", { summary: "x", metadata: "{oops" }, "metadata must be a JSON object"],
  ["kanban_complete", { summary: "x", created_cards: ["t_00000000"] }, "did not create"],
  ["kanban_block", { reason: null }, "reason is required"],
  ["kanban_create", { title: "x" }, "assignee is required"],
  ["kanban_link", { child_id: "t_00000000" }, "parent_id is required"],
  ["kanban_show", { board: "other" }, 'on the board "other"'],
  ["kanban_attach", { filename: "a", content_base64: "not base64!" }, "is not base64"],
  ["kanban_attach", { filename: "a", content_base64: "A".repeat(14_000_000) }, "limit of 10 MiB"],
  ["kanban_finish", {}, "There is no tool"],
])("%s refuses bad arguments with what to do instead (%#)", async (name, input, says) => {
  const { world, id, agent } = await working();
  const answer = await agent.call(name, input);
  expect(answer).toMatchObject({ isError: true, error: expect.stringContaining(says), instead: expect.any(String) });
  expect(await world.status(id)).toBe("running");
});

test("an intent and the checkpoint travel through the tools", async () => {
  const world = await servedWorld();
  const { id } = await world.card({ max_runtime_seconds: 100 });
  const agent = await mcpOverHttp(world.url, (await world.claim(id)).token);
  expect((await agent.call("kanban_intent", { key: "mail", result: null })).state).toBe("new");
  world.clock.advance(91);
  expect((await agent.call("kanban_intent", { key: "mail", result: { id: 7 } })).checkpoint).toContain("9s");
  expect(await agent.call("kanban_intent", { key: "mail" })).toMatchObject({ state: "done", result: '{"id":7}' });
});

test("an orchestrator routes cards, and follows the changes", async () => {
  const { world, agent } = await orchestrating();
  await world.owner.call("lanes.add", { name: "writer", command: "true", description: "Writes prose" });
  const ok = async (name: string, input = {}) => {
    const answer = await agent.call(`kanban_${name}`, input);
    expect(answer.isError, `${name}: ${answer.error}`).toBe(false);
    return answer;
  };
  const { cursor } = await ok("changes");
  expect((await ok("lanes")).lanes).toMatchObject([{ name: "writer", description: "Writes prose" }]);
  const { task_id } = await ok("create", { title: "A", body: "Keep", assignee: "writer", triage: true });
  const link = { parent_id: (await world.card()).id, child_id: task_id };
  await ok("promote", { task_id });
  expect((await ok("link", link)).status).toBe("todo");
  expect((await ok("why", { task_id })).cards).toEqual([link.parent_id]);
  expect((await ok("unlink", link)).status).toBe("ready");
  await ok("edit", { task_id, title: "B", body: null });
  expect((await world.show(task_id)).task).toMatchObject({ title: "B", body: "Keep" });
  await ok("edit", { task_id, clear: ["body"] });
  await ok("set_model", { task_id, model: "small" });
  await ok("assign", { task_id, assignee: null });
  expect((await world.show(task_id)).task).toMatchObject({ body: null, model_override: "small", assignee: null });
  const claim = await ok("claim", { task_id });
  expect(claim.token).toBeUndefined();
  expect((await ok("log", { run_id: claim.run_id })).text).toBe("");
  await ok("reclaim", { task_id });
  await ok("schedule", { task_id });
  await ok("unblock", { task_id });
  expect((await ok("pause", { lane: "writer" })).paused_lanes).toEqual(["writer"]);
  expect((await ok("resume", { lane: "writer" })).paused_lanes).toEqual([]);
  for (const name of ["stats", "inbox", "boards"]) await ok(name);
  await ok("archive", { task_id });
  expect((await ok("changes", { cursor })).changes).toContainEqual(
    expect.objectContaining({ task_id, status: "archived" }),
  );
  expect(await agent.names()).not.toContain("kanban_approve");
});

test("lists in pages", async () => {
  const { world, agent } = await orchestrating();
  const ids = [(await world.card()).id, (await world.card()).id];
  expect(await agent.call("kanban_list", { limit: 1 })).toMatchObject({ truncated: true, after: ids[0] });
  expect(await agent.call("kanban_list", { after: ids[0] })).toMatchObject({
    truncated: false,
    tasks: [{ id: ids[1] }],
  });
});

test("kanban_show says what it cuts, and its pages join up to the whole", async () => {
  const { world, id, agent } = await working();
  const body = `${"😀".repeat(40_000)}The end`;
  await world.owner.call("cards.edit", { id, body });
  expect(await agent.call("kanban_show", { task_id: id })).toMatchObject({
    task: { body: expect.stringContaining("Give kanban_show a page") },
  });
  const pages = [
    await agent.call("kanban_show", { task_id: id, page: 1 }),
    await agent.call("kanban_show", { task_id: id, page: 2 }),
  ];
  expect(pages).toMatchObject([{ pages: 2 }, { pages: 2 }]);
  expect(pages.map((page) => page.worker_context).join("")).toContain(body);
});
