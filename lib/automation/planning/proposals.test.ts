import { expect, onTestFinished, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { brokenInvariants } from "@/lib/testing/invariants";
import { startModelServer } from "@/lib/testing/model-server";
import { refused } from "@/lib/testing/refusals";

const board = "default";
const SHARPER = { json: { title: "Fix the login", body: "## Goal\nIt works." } };
const SPLIT = {
  json: {
    tasks: [
      { title: "Build", body: "Do it", assignee: "Coder" },
      { title: "Describe", assignee: "poet", parents: [0] },
    ],
  },
};

async function setUp() {
  const server = await startModelServer();
  onTestFinished(server.close);
  const cli = await createCli();
  await cli.json(["models", "add", "planner", "--model", "small", "--base-url", server.url]);
  await cli.owner.call("lanes.add", { name: "coder", command: "true", description: "Writes Rust" });
  const inbox = async () =>
    (await cli.owner.call("attention.list", {})).items.filter((item) => item.kind === "proposal");
  return { ...cli, server, inbox };
}

test("a decomposition changes nothing until it is accepted, and its cards keep the original's terms", async () => {
  const { owner, card, server, show, inbox, json, folder, app } = await setUp();
  const terms = { tenant: "acme", review: true, workspace_kind: "dir", workspace_path: folder } as const;
  const { id } = await card({ triage: true, ...terms });
  server.reply(SPLIT);

  const { proposal } = await owner.call("cards.decompose", { id });

  expect(JSON.stringify(server.requests[0]?.body)).toContain("Writes Rust");
  expect(proposal.cards).toMatchObject([
    { assignee: "coder", outlook: "starts" },
    { assignee: null, outlook: "waits" },
  ]);
  expect(proposal.warnings).toEqual([expect.stringContaining('"poet"')]);
  expect(await json(["list"])).toMatchObject([{ status: "triage" }]);
  expect(await inbox()).toHaveLength(1);

  const accepted = await json(["proposals", "accept", String(proposal.id)]);

  const [build, describe] = await Promise.all([0, 1].map((index) => show(accepted.cards[index].id)));
  expect(build?.task).toMatchObject({ status: "ready", origin: id, ...terms });
  expect(describe).toMatchObject({ task: { status: "todo", ...terms }, parents: [build?.task.id] });
  expect((await show(id)).parents).toHaveLength(2);
  expect((await show(id)).task.status).toBe("todo");
  expect(brokenInvariants(app.home)).toEqual([]);
  await refused(owner.call("proposals.accept", { proposal_id: proposal.id }), "conflict", "is accepted");
});

test("the parts wait for what the original waited for, and share its repository", async () => {
  const { owner, card, server, show, folder } = await setUp();
  const parent = await card();
  const { id } = await card({ parents: [parent.id], workspace_kind: "worktree", workspace_path: folder });
  server.reply(SPLIT);

  const first = (await owner.call("cards.decompose", { id, accept: true })).child_ids?.[0] as string;

  expect(await show(first)).toMatchObject({
    task: { status: "todo", workspace_kind: "worktree" },
    parents: [parent.id],
  });
});

test("a proposal gives way to a newer one, and cannot be accepted once its card has changed", async () => {
  const { owner, card, server, inbox, person, show } = await setUp();
  const { id } = await card({ triage: true });
  server.reply(SHARPER, SHARPER, () => owner.call("cards.edit", { id, body: "Mine" }).then(() => SHARPER));
  const older = (await owner.call("cards.specify", { id })).proposal.id;
  const proposal_id = (await owner.call("cards.specify", { id })).proposal.id;

  await refused(owner.call("cards.specify", { id }), "conflict", "changed while the model was answering");
  expect((await owner.call("cards.usage", { id })).tokens).toBe(3 * 1200);
  await refused(owner.call("proposals.accept", { proposal_id: older }), "conflict", "superseded");
  await refused(owner.call("proposals.accept", { proposal_id }), "conflict", "has changed");
  await refused((await person("mem", "member")).call("proposals.accept", { proposal_id }), "forbidden");
  expect(await owner.call("proposals.list", {})).toMatchObject([{ stale: true }]);
  await owner.call("proposals.decline", { proposal_id });
  expect(await inbox()).toEqual([]);
  expect((await show(id)).task).toMatchObject({ body: "Mine", status: "triage" });
});

test("a board that accepts by itself still goes round no hold", async () => {
  const { json, card, server, person, status } = await setUp();
  await json(["boards", "set", "--auto-accept"]);
  const router = await person("router", "orchestrator");
  const free = await card({ triage: true });
  const held = await card({ initial_status: "blocked", block_clearer: "reviewer" });
  server.reply(SHARPER, SPLIT, SHARPER);

  expect(await router.call("cards.specify", { id: free.id })).toMatchObject({ ok: true, new_title: "Fix the login" });
  expect(await router.call("cards.decompose", { id: held.id })).toMatchObject({
    ok: false,
    proposal: { status: "open" },
  });
  expect((await router.call("cards.specify", { id: held.id })).ok).toBe(true);

  expect([await status(free.id), await status(held.id)]).toEqual(["ready", "blocked"]);
  expect(await json(["list"])).toHaveLength(2);
});

test.each([
  [
    [
      { title: "A", parents: [1] },
      { title: "B", parents: [0] },
    ],
    "cycle: #1 → #2 → #1",
  ],
  [[{ title: "A", parents: [7] }], "no such task"],
  [[], "neither tasks nor a body"],
])("an unsound plan is recorded as failed (%#)", async (tasks, says) => {
  const { owner, card, server, inbox } = await setUp();
  server.reply({ json: { tasks } });
  const { id } = await card();
  await refused(owner.call("cards.decompose", { id }), "unavailable", says);
  expect((await owner.call("cards.usage", { id })).tokens).toBeGreaterThanOrEqual(1000);
  expect(await owner.call("proposals.list", { status: "all" })).toMatchObject([
    { status: "failed", usage: { input_tokens: 1000 } },
  ]);
  expect(await inbox()).toEqual([]);
});

test("proposals stay on their board, and work under way is not planned again", async () => {
  const { owner, card, server, claim } = await setUp();
  await owner.call("boards.create", { slug: "hush" });
  server.reply(SHARPER);
  await owner.call("cards.specify", { id: (await card({ board: "hush" })).id });
  const { id } = await card({ board });

  expect(await (await claim(id)).call("proposals.list", {})).toEqual([]);
  await refused(owner.call("cards.specify", { id }), "conflict", "is running");
});

test("--all prints a line for each card in triage, and goes on after a failure", async () => {
  const { muster, card, server } = await setUp();
  for (const tenant of ["acme", "acme", "other"]) await card({ triage: true, tenant });
  server.reply({ status: 429 }, SHARPER);

  const { code, stdout } = await muster(["specify", "--all", "--tenant", "acme", "--accept", "--json"]);

  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { ok: false, reason: expect.stringContaining("429"), new_title: null },
    { ok: true, new_title: "Fix the login" },
  ]);
  expect((await muster(["decompose", "--all", "--tenant", "none", "--json"])).stdout).toBe(
    '{"decomposed":0,"total":0}\n',
  );
  expect((await muster(["specify", "--all"])).code).toBe(1);
  expect((await muster(["specify"])).code).toBe(2);
});

test("no model is asked about a card that its asker did not see, and a stale proposal says what changed", async () => {
  const { owner, card, server } = await setUp();
  const { id } = await card({ triage: true, title: "Login" });
  await refused(owner.call("cards.specify", { id, seen: { title: "Logout" } }), "conflict", 'now "Login"');
  expect(server.requests).toEqual([]);

  server.reply(SHARPER);
  const { proposal } = await owner.call("cards.specify", { id, seen: { title: "Login" } });
  await owner.call("cards.edit", { id, body: "Only on phones" });
  await refused(owner.call("proposals.accept", { proposal_id: proposal.id }), "conflict", "edited its body");
});
