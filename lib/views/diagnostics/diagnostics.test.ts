import { expect, test } from "vitest";
import { loadOpenCard } from "@/lib/cards";
import { SYSTEM } from "@/lib/model/access";
import { inWriteTransaction } from "@/lib/platform/context";
import { failRun } from "@/lib/runs";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

const HOUR = 3600;

async function setUp() {
  const world = createWorld();
  const { owner } = world;
  await owner.call("lanes.add", { name: "coder", kind: "manual" });
  const all = async (id?: string) =>
    (await owner.call("fleet.diagnostics", { id })).cards.flatMap((card) => card.diagnostics);
  return {
    ...world,
    found: async (id?: string) => (await all(id)).map(({ kind, severity }) => `${kind} ${severity}`),
    /** Does what the first suggested button does. */
    async fix(answer?: string) {
      const action = (await all())[0]?.actions[0];
      if (!action?.operation) throw new Error("There is no fix to apply");
      await owner.call(action.operation, { ...action.payload, ...(action.asks && { [action.asks]: answer }) } as never);
    },
    async crash(id: string) {
      await owner.call("cards.claim", { id });
      await inWriteTransaction({ app: world.app, actor: SYSTEM }, async (ctx) => {
        const { card, board } = await loadOpenCard(ctx, { id });
        await failRun(ctx, card, board, { outcome: "crashed", error: "Exit code 1" });
      });
      world.clock.advance(700);
    },
  };
}

test("a support card under its blocked parent is a deadlock, and a planned child is none", async () => {
  const { owner, card, found, fix, status } = await setUp();
  const { id } = await card();
  await card({ parents: [id] });
  await owner.call("cards.block", { id, reason: "No credentials" });
  expect(await found()).toEqual([]);
  const support = await card({ parents: [id] });
  expect(await found()).toEqual(["support_card_deadlock warning"]);
  await owner.call("cards.comment", { id, body: `Needs ${support.id}` });
  expect(await found(support.id)).toEqual(["support_card_deadlock error"]);
  await fix();
  expect([await found(), await status(support.id)]).toEqual([[], "ready"]);
});

test("a link to a card whose id starts like the blocked parent's is no deadlock", async () => {
  const { app, owner, card, found } = await setUp();
  const ids = ["t_aaaa", "t_aaaa1111", "t_cccc"];
  app.drawCardId = () => ids.shift();
  const [parent, other] = [await card(), await card()];
  const child = await card({ parents: [parent.id] });
  await owner.call("cards.block", { id: parent.id, reason: "No credentials" });
  await owner.call("cards.link", { id: child.id, parent: other.id });
  expect(await found()).toEqual([]);
  await owner.call("cards.unlink", { id: child.id, parent: parent.id });
  await owner.call("cards.link", { id: child.id, parent: parent.id });
  expect(await found()).toEqual(["support_card_deadlock warning"]);
});

test("a review card under the card that it should review is a deadlock", async () => {
  const { owner, card, found, fix } = await setUp();
  await owner.call("lanes.add", { name: "critic", kind: "manual", roles: ["reviewer"] });
  const { id } = await card();
  await card({ parents: [id], assignee: "critic" });
  await card({ parents: [id], assignee: "coder" });
  await owner.call("cards.requestReview", { id });
  expect(await found()).toEqual(["review_dependency_deadlock error"]);
  await fix();
  expect(await found()).toEqual([]);
});

test("a cancelled parent, an unknown assignee and triage without a model each have a fix", async () => {
  const { owner, card, found, fix } = await setUp();
  const { id } = await card();
  await card({ parents: [id] });
  await owner.call("cards.archive", { id });
  await card({ assignee: "codr" });
  await card({ triage: true });
  expect(await found()).toEqual(["cancelled_parent error", "unknown_assignee error", "triage_aux_unavailable warning"]);
  expect((await owner.call("fleet.diagnostics", { severity: "error" })).cards).toHaveLength(2);
  for (const answer of [undefined, "coder", undefined]) await fix(answer);
  expect(await found()).toEqual([]);
});

test("a stranded card grows worse with time, unless it queues behind slots in use", async () => {
  const { owner, card, found, fix, clock } = await setUp();
  await card({ assignee: "coder" });
  const seen = [];
  for (const seconds of [1799, 1, HOUR / 2, 2 * HOUR]) {
    clock.advance(seconds);
    seen.push((await found())[0]);
  }
  expect(seen).toEqual([undefined, ...["warning", "error", "critical"].map((level) => `stranded_in_ready ${level}`)]);
  await owner.call("lanes.update", { name: "coder", slots: 1 });
  await owner.call("cards.claim", { id: (await card({ assignee: "coder" })).id });
  await owner.call("fleet.pause", { lane: "coder" });
  await fix();
  expect(await found()).toEqual([]);
});

test("a block that nobody speaks of for a day, and one that keeps coming back", async () => {
  const { owner, card, found, clock } = await setUp();
  const { id } = await card();
  await owner.call("cards.block", { id, reason: "Which region?" });
  clock.advance(24 * HOUR + 1);
  expect(await found()).toEqual(["stuck_in_blocked warning"]);
  await owner.call("cards.comment", { id, body: "Asked the customer" });
  for (const round of [1, 2, 3, 4]) {
    expect(await found()).toEqual([]);
    await owner.call("cards.unblock", { id });
    await owner.call("cards.block", { id, reason: `Question ${round}` });
  }
  expect(await found()).toEqual(["block_unblock_cycling warning"]);
});

test("crashes in a row, and failures at the limit and at twice the limit", async () => {
  const { card, found, fix, crash } = await setUp();
  const { id } = await card({ max_retries: 2 });
  await crash(id);
  expect(await found()).toEqual([]);
  await crash(id);
  expect(await found()).toEqual(["repeated_failures error"]);
  await fix();
  expect(await found()).toEqual(["repeated_crashes error"]);
  await crash(id);
  await crash(id);
  expect(await found()).toEqual(["repeated_failures critical"]);
});

test("invented cards are reported from a refused hand-off, and from a summary", async () => {
  const { card, found, fix, claim } = await setUp();
  const { id } = await card();
  const worker = await claim(id);
  await refused(worker.call("cards.complete", { id, created_cards: ["t_00000000"] }), "conflict", "t_00000000");
  expect(await found()).toEqual(["hallucinated_cards error"]);
  await worker.call("cards.complete", { id, summary: `Finished ${id}, and filed t_00000000` });
  expect(await found()).toEqual(["prose_phantom_refs warning"]);
  await fix(`Finished ${id}`);
  expect(await found()).toEqual([]);
});

test("another board's people see none of it", async () => {
  const { owner, card, as } = await setUp();
  const { id } = await card({ assignee: "codr" });
  await owner.call("boards.create", { slug: "other" });
  const outsider = as((await owner.call("users.add", { name: "out", roles: ["viewer"], boards: ["other"] })).token);
  expect((await outsider.call("fleet.diagnostics", {})).cards).toEqual([]);
  expect(await outsider.call("fleet.boards", {})).toMatchObject([{ slug: "other", counts: {} }]);
  await refused(outsider.call("fleet.diagnostics", { id }), "not_found", id);
});
