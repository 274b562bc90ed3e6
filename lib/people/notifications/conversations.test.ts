import { expect, test } from "vitest";
import { SYSTEM } from "@/lib/model/access";
import { MAX_WAKES } from "@/lib/model/conversations";
import { inWriteTransaction } from "@/lib/platform/context";
import { enqueue } from "@/lib/platform/outbox";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { OutboxSender } from "./outbox-sender";

async function setUp() {
  const world = createWorld();
  const { app, owner } = world;
  await owner.call("lanes.add", { name: "helper", command: "true" });
  await owner.call("boards.create", { slug: "other" });
  const ada = await world.person("ada", "orchestrator");
  const { id: conversation } = await ada.call("conversations.create", { board: "default", lane: "helper" });
  const to = `conversation:${conversation}`;
  return {
    ...{ ...world, ada, conversation, to },
    async deliver(address: string, boardSlug: string | null = "default") {
      await inWriteTransaction({ app, actor: SYSTEM }, (ctx) =>
        enqueue(ctx, { to: address, title: "T", text: "", boardSlug }),
      );
      await new OutboxSender(app).drain();
    },
    notices: async () =>
      (await ada.call("conversations.messages", { conversation, limit: 1000 })).messages.filter(
        ({ kind }) => kind === "notice",
      ),
  };
}

test("a card's news reaches a conversation, and wakes it if asked", async () => {
  const { ada, owner, card, to, app, notices } = await setUp();
  const { id } = await card();
  await ada.call("subscriptions.add", { id, to });
  await owner.call("cards.block", { id, reason: "No key" });
  await new OutboxSender(app).drain();
  await ada.call("subscriptions.add", { id, to, delivery_mode: "wake" });
  expect(await ada.call("subscriptions.list", {})).toMatchObject([{ to: `${to}:wake`, thread_id: "" }]);
  await owner.call("cards.unblock", { id });
  await new OutboxSender(app).drain();
  expect(await notices()).toMatchObject([
    { text: expect.stringContaining("No key"), waiting: false },
    { waiting: true },
  ]);
  expect(await ada.call("subscriptions.remove", { id, to })).toEqual({ removed: 1 });
  await refused(
    ada.call("subscriptions.add", { id, to: "inbox", delivery_mode: "wake" }),
    "invalid",
    "Only a conversation",
  );
});

test("only its owner names it, and only for its own board", async () => {
  const { ada, owner, to, conversation, deliver, notices } = await setUp();
  await refused(owner.call("subscriptions.add", { board: "default", to }), "forbidden", "Only ada");
  await refused(ada.call("subscriptions.add", { board: "other", to }), "invalid", "only that board");
  await refused(ada.call("subscriptions.add", { inbox: true, to }), "invalid", "only that board");
  await refused(ada.call("subscriptions.add", { board: "default", to: "conversation:c_0" }), "not_found");
  const job = { schedule: "every 1h", prompt: "Hi", lane: "helper", deliver: [`${to}:wake`] };
  await refused(ada.call("jobs.create", { ...job, board: "other" }), "invalid", "only that board");
  await ada.call("jobs.create", { ...job, board: "default" });
  await deliver(to, "other");
  await deliver(to, null);
  expect(await notices()).toEqual([]);
  await ada.call("deliveries.test", { to });
  await ada.call("conversations.update", { conversation, archived: true });
  await deliver(to);
  expect(await notices()).toHaveLength(1);
  expect((await owner.call("deliveries.list", {})).map(({ state }) => state)).toEqual(["failed", "failed", "failed"]);
});

test("wakes run out until a person writes", async () => {
  const { ada, app, to, conversation, deliver, notices } = await setUp();
  const takeTurns = () =>
    app.database.write((db) => db.message.updateMany({ where: { state: "queued" }, data: { state: "done" } }));
  async function wakes() {
    await takeTurns();
    await deliver(`${to}:wake`);
    return (await notices()).at(-1)?.waiting;
  }
  for (let count = 0; count < MAX_WAKES; count++) expect(await wakes()).toBe(true);
  expect([await wakes(), await wakes()]).toEqual([false, false]);
  const { messages } = await ada.call("conversations.messages", { conversation });
  expect(messages.filter(({ kind }) => kind === "muster")).toHaveLength(1);
  await ada.call("conversations.send", { conversation, text: "Go on" });
  expect(await wakes()).toBe(true);
});
