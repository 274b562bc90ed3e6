import { expect, test } from "vitest";
import { SYSTEM } from "@/lib/model/access";
import { inWriteTransaction } from "@/lib/platform/context";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";
import { sendBack } from "./send-back";

async function inReview(world = createWorld()) {
  const [rev, ada] = [await world.person("rev", "reviewer"), await world.person("ada", "admin")];
  const { id } = await world.card({ title: "Sum", body: "Add them" });
  const handOff = () => world.owner.call("cards.requestReview", { id, summary: "Same words" });
  const hash = async () => (await world.show(id)).handoffs.at(-1).hash;
  /** Stores the last hand-off again as one that its gate refused, on a card that is back in its queue. */
  const failGate = () =>
    world.app.database.write(async (db) => {
      const { id: _id, ...last } = await db.handoff.findFirstOrThrow({
        where: { cardId: id },
        orderBy: { id: "desc" },
      });
      const checks = JSON.stringify([{ kind: "gate", name: "npm test", passed: false, detail: "" }]);
      await db.handoff.create({ data: { ...last, accepted: false, checks, hash: `failed-after-${_id}` } });
    });
  await handOff();
  return { ...world, rev, ada, id, handOff, hash, failGate };
}

test("the same words handed off again have another hash, on this card and on any other", async () => {
  const world = await inReview();
  const { rev, id, handOff, hash } = world;
  const first = await hash();
  await rev.call("cards.requestChanges", { id, reason: "Again" });
  await handOff();
  const other = (await world.card()).id;
  await world.owner.call("cards.requestReview", { id: other, summary: "Same words" });

  for (const name of ["cards.approve", "cards.reject"] as const) {
    await refused(rev.call(name, { id, hash: first }), "conflict", `Its hash is ${(await hash()).slice(0, 12)}`);
    await refused(rev.call(name, { id: other, hash: first }), "conflict");
  }
  expect(await rev.call("cards.approve", { id, hash: await hash() })).toMatchObject({ status: "done" });
});

test("work whose gate failed and was overridden is approved only by its own hash", async () => {
  const { rev, ada, id, hash, failGate } = await inReview();
  const first = await hash();
  await rev.call("cards.requestChanges", { id, reason: "Again" });
  await failGate();
  const read = await hash();
  await failGate();
  await refused(ada.call("cards.override", { id, hash: read, reason: "Flaky" }), "conflict", "newer hand-off");
  await ada.call("cards.override", { id, hash: await hash(), reason: "Flaky" });

  const amiss = '(npm test failed; overridden by ada): "Same words"';
  await refused(rev.call("cards.approve", { id, hash: first, seen: { status_since: 1 } }), "conflict", amiss);
  await refused(rev.call("cards.approve", { id }), "conflict", "ada has overridden the checks");
  expect(await rev.call("cards.approve", { id, hash: await hash() })).toMatchObject({ status: "done" });
});

test.each([
  [
    "Muster had",
    async ({ app, id, handOff }) => {
      await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) =>
        sendBack(ctx, await ctx.db.direct.get("Card", { id }), "request_changes", { reason: "It conflicts" }),
      );
      await handOff();
    },
  ],
  ["ada has changed the title and body", ({ ada, id }) => ada.call("cards.edit", { id, title: "T", body: "B" })],
  [
    "ada has changed the body",
    async ({ rev, ada, id, handOff }) => {
      await rev.call("cards.requestChanges", { id, reason: "Again" });
      await ada.call("cards.edit", { id, body: "Subtract them" });
      await handOff();
    },
  ],
])("an approval with no hash is refused with the hand-off and its hash: %s", async (news, change) => {
  const world = await inReview();
  const { rev, id, hash } = world;
  await change(world);
  const short = (await hash()).slice(0, 12);
  for (const name of ["cards.approve", "cards.complete"] as const) {
    await refused(rev.call(name, { id }), "conflict", news);
    await refused(rev.call(name, { id }), "conflict", `"Same words". Read it, and approve it with its hash, ${short}`);
  }
  expect(await rev.call("cards.approve", { id, hash: short })).toMatchObject({ status: "done" });
});

test("comments, priorities and one's own edits ask for no hash", async () => {
  const { ada, owner, id } = await inReview();
  await owner.call("cards.comment", { id, body: "Soon, please" });
  await owner.call("cards.edit", { id, priority: 3, tenant: "acme" });
  await ada.call("cards.edit", { id, title: "Sums" });
  expect(await ada.call("cards.approve", { id })).toMatchObject({ status: "done" });
});

test("a reviewer's claim covers what came before it, and nothing after", async () => {
  const { rev, ada, id, claim } = await inReview();
  await ada.call("cards.edit", { id, title: "Before" });
  const run = await claim(id, rev);
  await ada.call("cards.edit", { id, body: "After" });
  await refused(run.call("cards.approve", { id }), "conflict", "ada has changed the body of");
});

test("a page's approval is refused if what was asked has changed, and its own work is marked in the queue", async () => {
  const { rev, ada, owner, id, hash } = await inReview();
  await ada.call("cards.edit", { id, title: "Product" });
  const item = { id, hash: await hash(), seen: { title: "Sum" } };
  await refused(rev.call("cards.approve", item), "conflict", 'title was "Sum", and is now "Product"');
  await refused(rev.call("review.decide", { decision: "approve", items: [item] }), "conflict", '"Product"');
  const own = async (who) => (await who.call("review.queue", {})).items[0].submitted_by_caller;
  expect([await own(owner), await own(rev)]).toEqual([true, false]);
});

test("a card in review says what its approval would start, and the approval does just that", async () => {
  const cli = await createCli();
  const { rev, owner, card, show, id } = await inReview(cli);
  for (const name of ["coder", "resting"]) await owner.call("lanes.add", { name, command: "true" });
  await owner.call("fleet.pause", { lane: "resting" });
  await scriptedRunner(cli);
  const [other, landing] = [(await card()).id, (await card()).id];
  await cli.app.database.write((db) => db.card.update({ where: { id: landing }, data: { landing: "queued" } }));
  const children = [
    [{}, null, "ready"],
    [{ triage: true }, "it is in triage", "triage"],
    [{ initial_status: "blocked", block_reason: "Why?" }, "it is blocked", "blocked"],
    [{ assignee: null }, "nobody is assigned", "ready"],
    [{ assignee: "resting" }, "lane resting is paused", "ready"],
    [{ assignee: "rev" }, "it waits for rev to claim it", "ready"],
    [{ parents: [id, other] }, `it also waits for ${other} (ready)`, "todo"],
    [{ parents: [id, landing] }, `it also waits for ${landing} to land`, "todo"],
  ] as const;
  const ids = [];
  for (const [at, [terms]] of children.entries())
    ids.push((await card({ title: `Child ${at}`, assignee: "coder", parents: [id], ...terms })).id);

  expect((await show(id)).on_approval.map(({ obstacle }) => obstacle)).toEqual(children.map(([, why]) => why));
  expect((await cli.muster(["show", id])).stdout).toContain(
    "starts “Child 0” (coder). “Child 1” will not start yet: it is in triage. “Child 2” will not start yet: it is blocked. Nor will 5 other cards.",
  );

  await rev.call("cards.approve", { id });
  expect(await Promise.all(ids.map(cli.status))).toEqual(children.map(([, , status]) => status));
  expect((await show(ids[0])).why.code).toBe("starting");
});
