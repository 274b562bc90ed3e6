import { expect, test } from "vitest";
import { stageOf } from "@/lib/model/seen";
import { refused } from "@/lib/testing/refusals";
import { cardIn } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

type World = ReturnType<typeof createWorld>;

const askAgain =
  (reason: string) =>
  async ({ owner }: World, id: string) => {
    await owner.call("cards.unblock", { id });
    await owner.call("cards.block", { id, reason });
  };

const reword = async ({ owner, show }: World, id: string) => {
  const comment_id = (await show(id)).comments[0]?.id ?? 0;
  await owner.call("cards.editComment", { id, comment_id, version: 1, body: "May I delete the data?" });
};

test.each([
  ["another question", askAgain("May I delete the data?"), 'now waits on "May I delete the data?"'],
  ["the same words, asked again within the second", askAgain("May I go on?"), 'has asked "May I go on?" again'],
  ["its question reworded", reword, 'it waited on "May I go on?"'],
])("an answer does not reach %s, whether it names its question by seen or by a notice", async (_, change, says) => {
  const world = createWorld();
  const { owner } = world;
  const { id } = await world.card();
  const asked = async () => ({
    seen: stageOf((await world.show(id)).task),
    question: (await owner.call("attention.list", {})).items[0]?.id,
  });
  await owner.call("cards.block", { id, reason: "May I go on?" });
  const { seen, question } = await asked();
  await change(world, id);

  await refused(owner.call("cards.unblock", { id, reason: "Yes", seen }), "conflict", says);
  await refused(owner.call("cards.unblock", { id, reason: "Yes", question }), "conflict", "answered or replaced");
  await owner.call("cards.comment", { id, body: "A comment changes no question" });
  expect(await owner.call("cards.unblock", { id, reason: "No", ...(await asked()) })).toMatchObject({
    status: "ready",
  });
});

test("an empty answer is refused, while a card can still be released with none, even from its face", async () => {
  const { owner, card } = createWorld();
  const { id } = await card();
  await owner.call("cards.block", { id, reason: "Which year? ".repeat(100) });
  await refused(owner.call("cards.unblock", { id, reason: " \n" }), "invalid", "the answer is empty");

  const { face } = await owner.call("cards.show", { id });
  expect((await owner.call("cards.unblock", { id, seen: stageOf(face) })).status).toBe("ready");
  await owner.call("cards.block", { id, kind: "transient" });
  expect((await owner.call("cards.unblock", { id, reason: "" })).status).toBe("ready");
});

test("of two edits to one field the later is refused and shows both, and edits of other fields survive", async () => {
  const { owner, card, claim } = createWorld();
  const { id } = await card({ title: "Old", body: "First" });
  await owner.call("cards.edit", { id, body: "Theirs", seen: { body: "First" } });
  await claim(id);

  await expect(owner.call("cards.edit", { id, body: "Mine", seen: { body: "First" } })).rejects.toMatchObject({
    code: "conflict",
    details: { changed: [{ field: "body", saw: "First", now: "Theirs" }] },
  });
  const edited = await owner.call("cards.edit", { id, title: "New", seen: { title: "Old" } });
  expect(edited).toMatchObject({ title: "New", body: "Theirs" });
});

test("no control of a run reaches the run that has replaced it", async () => {
  const world = createWorld();
  const lead = await world.person("lead", "orchestrator");
  const id = await cardIn(world, "running");
  const seen = stageOf((await world.show(id)).task);
  await world.owner.call("cards.reclaim", { id });
  await world.owner.call("cards.claim", { id });
  const before = await world.show(id);

  for (const send of [
    () => lead.call("cards.reassign", { id, seen, assignee: "other", reclaim: true }),
    () => lead.call("cards.reclaim", { id, seen }),
    () => lead.call("cards.block", { id, seen }),
    () => lead.call("cards.takeOver", { id, seen }),
    () => lead.call("cards.pauseGoal", { id, seen }),
    () => lead.call("cards.comment", { id, seen, body: "Try the other file" }),
  ])
    await refused(send(), "conflict", "run 2 has begun");
  expect(await world.show(id)).toEqual(before);
});

test.each(["done", "archived"] as const)("a card that is %s keeps its assignee, whoever asks", async (status) => {
  const world = createWorld();
  const id = await cardIn(world, status);
  const says = "no work left to assign";
  await refused(world.owner.call("cards.assign", { id, assignee: "other" }), "conflict", says);
  await refused(world.owner.call("cards.reassign", { id, assignee: "other", reclaim: true }), "conflict", says);
  expect((await world.show(id)).moves).not.toContain("reassign");
});

test("a reassignment that was to stop a worker does not choose the reviewer of its hand-off", async () => {
  const world = createWorld();
  const id = await cardIn(world, "review");
  const reassign = (reclaim: boolean) => world.owner.call("cards.reassign", { id, assignee: "other", reclaim });
  await refused(reassign(true), "conflict", "no worker to stop");
  expect(await reassign(false)).toMatchObject({ reviewer: "other" });
});

test("a refused answer is told the whole of the new question, even if its sender saw only a face", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await world.owner.call("cards.block", { id, reason: "Which year? ".repeat(100) });
  const seen = stageOf((await world.show(id)).face);
  const question = `${"It is old. ".repeat(100)}May I delete it?`;
  await askAgain(question)(world, id);
  await refused(world.owner.call("cards.move", { ids: [id], to: "ready", seen: { [id]: seen } }), "conflict", question);
});

test("a repeat gets its first result, and the same key does not pass for an answer to the next question", async () => {
  const { owner, card, show } = createWorld();
  const { id } = await card();
  const ask = async (reason: string) => stageOf(await owner.call("cards.block", { id, reason }));
  const answer = (seen) => owner.call("cards.unblock", { id, reason: "Yes", seen }, { idempotencyKey: "k" });
  const seen = await ask("May I go on?");
  const first = await answer(seen);
  const next = await ask("May I delete the data?");
  expect(await answer(seen)).toEqual(first);
  await refused(answer(next), "conflict", "different request");
  expect((await show(id)).task.status).toBe("blocked");
});

test("a card is as it was shown, though one of its named gates had been edited", async () => {
  const { owner, card, show } = createWorld();
  await owner.call("gates.add", { name: "tests", command: "npm test" });
  const { id } = await card({ gates: ["tests"] });
  await owner.call("gates.update", { name: "tests", command: "npm run check" });
  const seen = (await show(id)).task;
  expect(await owner.call("cards.setChecks", { id, remove_gates: ["tests"], seen })).toMatchObject({ gates: [] });
});
