import { expect, test } from "vitest";
import { STATUSES } from "@/lib/model/statuses";
import { brokenInvariants } from "@/lib/testing/invariants";
import { mcpOverHttp } from "@/lib/testing/mcp";
import { servedWorld } from "@/lib/testing/served";
import { attach, cardIn, downloadText } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

async function twoBoards() {
  const world = createWorld();
  await world.owner.call("boards.create", { slug: "ops" });
  const port = async (...ids: string[]) =>
    (await world.owner.call("cards.port", { ids, to: "ops" })).cards.map((card) => card.id) as [string, string];
  return { ...world, port };
}

test("a copy has the card's words, files and links, both name the other, and a second port changes nothing", async () => {
  const world = await twoBoards();
  const parent = await world.card({ title: "Plan", priority: 4 });
  const child = await world.card({ parents: [parent.id] });
  await attach(world.owner, parent.id, "plan.txt", "the plan");
  await world.owner.call("cards.comment", { id: parent.id, body: "Mind the gap" });
  const [childCopy, parentCopy] = await world.port(child.id, parent.id);

  const copy = await world.show(parentCopy);
  expect(copy).toMatchObject({
    task: { board: "ops", title: "Plan", priority: 4, status: "ready" },
    children: [childCopy],
    comments: [{ body: "Mind the gap" }],
    ported_from: { card: { board: "default", id: parent.id }, by: "owner" },
  });
  expect(await downloadText(world.owner, copy.attachments[0]?.id ?? 0)).toBe("the plan");
  expect(await world.status(childCopy)).toBe("todo");
  expect((await world.show(parent.id)).ported_to).toMatchObject([{ card: { board: "ops", id: parentCopy } }]);

  const events = () => world.app.database.read((db) => db.event.count());
  const before = await events();
  expect(await world.port(child.id, parent.id)).toEqual([childCopy, parentCopy]);
  const back = await world.owner.call("cards.port", { ids: [parentCopy], to: "default" });
  expect(back.cards).toMatchObject([{ id: parent.id, created: false }]);
  expect(await events()).toBe(before);
});

test("each status is kept, but a card that is running, or whose parent stays behind, is held", async () => {
  const world = await twoBoards();
  for (const status of STATUSES) {
    const [copy] = await world.port(await cardIn(world, status));
    expect(await world.status(copy), status).toBe(status === "running" || status === "todo" ? "blocked" : status);
  }
  expect(brokenInvariants(world.app.home)).toEqual([]);
});

test("a parent that follows later is linked, and its child stays held", async () => {
  const world = await twoBoards();
  const parent = await world.card();
  const [child] = await world.port((await world.card({ parents: [parent.id] })).id);
  const [parentCopy] = await world.port(parent.id);
  expect(await world.show(child)).toMatchObject({ parents: [parentCopy], task: { status: "blocked" } });
});

test("gates, a reviewer's hold and the old board's demand for review go along", async () => {
  const world = await twoBoards();
  await world.owner.call("boards.update", { board: "default", policy: { review: "always" } });
  const { id } = await world.card({ gates: ["make test"], initial_status: "blocked", block_clearer: "reviewer" });
  const [copy] = await world.port(id);
  expect(await world.show(copy)).toMatchObject({ needs_review: true, task: { gates: [{ command: "make test" }] } });
  const lead = await world.person("lead", "orchestrator");
  await expect(lead.call("cards.unblock", { id: copy })).rejects.toThrow("reviewer's hold");
});

test("a port is no way to approve one's own hand-off", async () => {
  const world = await twoBoards();
  const mina = await world.person("mina", "admin");
  const { id } = await world.card();
  await mina.call("cards.requestReview", { id, summary: "Done" });
  const [copy] = await world.port(id);
  await expect(mina.call("cards.approve", { id: copy })).rejects.toMatchObject({ code: "forbidden" });
  await (await world.person("rev", "reviewer")).call("cards.approve", { id: copy });
  expect([await world.status(id), await world.status(copy)]).toEqual(["review", "done"]);
});

test("one card that could never pass stops them all", async () => {
  const world = await twoBoards();
  await world.owner.call("boards.create", { slug: "strict" });
  await world.app.database.write((db) =>
    db.board.update({ where: { slug: "strict" }, data: { policy: '{"consequence":"critical"}' } }),
  );
  const ids = [await cardIn(world, "triage"), await cardIn(world, "ready")];
  await expect(world.owner.call("cards.port", { ids, to: "strict" })).rejects.toThrow("needs at least one gate");
  expect((await world.owner.call("boards.show", { board: "strict" })).total).toBe(0);
});

test("it takes both boards, and someone on one learns nothing of the other", async () => {
  const world = await twoBoards();
  const { id } = await world.card();
  const only = async (board: string) =>
    world.as((await world.owner.call("users.add", { name: board, roles: ["orchestrator"], boards: [board] })).token);
  const [here, there] = [await only("default"), await only("ops")];
  await expect(here.call("cards.port", { ids: [id], to: "ops" })).rejects.toThrow('no board "ops"');
  await expect(there.call("cards.port", { ids: [id], to: "ops" })).rejects.toThrow(`no card ${id}`);
  const [copy] = await world.port(id);
  expect(JSON.stringify(await here.call("cards.show", { id }))).not.toContain(copy);
  expect(JSON.stringify(await there.call("cards.show", { id: copy }))).not.toContain(id);
});

test("an orchestrator has it as a tool", async () => {
  const world = await servedWorld();
  await world.owner.call("boards.create", { slug: "ops" });
  const { id } = await world.card();
  const agent = await mcpOverHttp(world.url, (await world.person("lead", "orchestrator")).token);
  expect(await agent.call("kanban_port", { task_ids: [id], to: "ops" })).toMatchObject({ cards: [{ source: id }] });
});
