import { expect, onTestFinished, test, vi } from "vitest";
import { TelegramStore } from "@/lib/automation/conversations/telegram";
import { createBot } from "@/lib/testing/workers/telegram";
import { conversationTimers } from "@/workers/ticks";
import { startTicks } from "@/workers/worker-loop";

async function setUp() {
  const bot = await createBot();
  await bot.lane("helper", "cat >/dev/null; echo All is well");
  const stop = bot.start();
  const mia = await bot.paired("mia", 7);
  const mine = () => mia.call("conversations.list", { mine: true });
  return {
    ...{ ...bot, stop, mia, mine },
    /** Waits until an answer is in the outbox, and gives what the chat then gets. */
    async answered() {
      await bot.until(async () =>
        (await bot.owner.call("deliveries.list", {})).some(({ state }) => state === "pending"),
      );
      return bot.news();
    },
  };
}

test("a person picks a conversation, talks in it, and uses its commands", async () => {
  const { say, mine, owner, dispatch, answered } = await setUp();
  expect(await say(7, "/conversations")).toContain("You have no conversations");
  expect(await say(7, "/new")).toContain("Lanes: helper");
  expect(await say(7, "/new nobody")).toContain('"nobody"');
  expect(await say(7, "/new helper default")).toContain("talking to helper");
  const [first] = await mine();
  await say(7, "/new helper");
  const theirs = await owner.call("conversations.create", { board: "default", lane: "helper" });
  expect(await say(7, `/use ${theirs.id}`)).toBe(`Only owner may speak in ${theirs.id}.`);
  await say(7, `/use ${first?.id}`);
  const listed = await say(7, "/conversations");
  expect(listed).toMatch(new RegExp(`${first?.id} .*in use`));
  expect(listed).not.toContain(theirs.id);

  expect(await say(7, "/goal@muster_bot status")).toMatch(/no goal/i);
  expect(await say(7, "/heartbeat every 1s Look")).not.toBe("");
  expect((await mine()).map(({ heartbeat }) => heartbeat)).toEqual([null, null]);
  await say(7, "How are things?");
  await dispatch();
  expect(await answered()).toMatchObject([{ chat: { id: 7 }, text: "All is well" }]);
  await owner.call("users.update", { name: "mia", roles: ["viewer"] });
  expect(await say(7, "And now?")).toContain("mia may not");
});

test("an update that comes again after a crash takes effect once", async () => {
  const { server, clock, mia, mine, news } = await setUp();
  const answer = vi.spyOn(TelegramStore.prototype, "answer");
  onTestFinished(() => answer.mockRestore());
  for (const text of ["/new helper", "Hello"]) {
    answer.mockRejectedValueOnce(new Error("It died between the operation and the offset"));
    const update = server.write(7, text);
    await clock.elapse(2);
    await server.confirmed(update);
  }
  expect(answer).toHaveBeenCalledTimes(4);
  expect(await news()).toHaveLength(1);
  const [only, ...others] = await mine();
  expect(others).toEqual([]);
  const { messages } = await mia.call("conversations.messages", { conversation: only?.id ?? "" });
  expect(messages.map(({ text }) => text)).toEqual(["Hello"]);
});

test("a heartbeat set in a chat reports there after a restart, until the chat is unpaired", async () => {
  const { app, say, stop, start, clock, dispatch, answered, mia, mine } = await setUp();
  await say(7, "/new helper");
  await say(7, "/heartbeat every 5m Look at the board");
  await stop();
  clock.advance(300);
  start();
  onTestFinished(startTicks(app, [conversationTimers]));
  await dispatch();
  expect(await answered()).toMatchObject([{ chat: { id: 7 }, text: "All is well" }]);

  await say(7, "/loop 5m Count");
  await say(7, "/goal Finish it");
  await mia.call("telegram.unpair", { chat_id: "7" });
  const ended = { status: "paused", reply_to: null };
  expect(await mine()).toMatchObject([{ heartbeat: ended, loop: ended, goal: ended }]);
});
