import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { createBot } from "@/lib/testing/workers/telegram";

const WRONG = "That code is wrong, used or expired.";
const replyTo = (notice?: object) => ({ reply_to_message: { ...notice, from: { is_bot: true } } });

test("a code pairs one chat once, and makes it the person's own address", async () => {
  const { start, say, person, owner, as } = await createBot();
  start();
  const mia = await person("mia", "member");
  const subscribe = (to: string) => mia.call("subscriptions.add", { inbox: true, to });
  await refused(subscribe("telegram:7"), "forbidden");
  const { code } = await mia.call("telegram.pair", {});
  expect(await say(7, `/start@muster_bot ${code.toLowerCase()}`)).toContain("paired with mia");
  expect(await say(8, `/pair ${code}`)).toBe(WRONG);
  await subscribe("telegram:7");
  await refused(subscribe("telegram:8"), "forbidden");
  expect((await mia.call("telegram.list", {})).chats).toMatchObject([{ chat_id: "7", label: "User 7" }]);

  const other = await person("noor", "orchestrator");
  expect((await other.call("telegram.list", {})).chats).toEqual([]);
  await refused(other.call("telegram.unpair", { chat_id: "7" }), "not_found");
  for (const binding of [{ board: "default" }, { tenant: "a" }]) {
    await refused(as((await mia.call("tokens.create", binding)).token).call("telegram.pair", {}), "forbidden");
  }
  await refused(owner.call("telegram.pair", {}), "forbidden");

  expect(await say(7, "/unpair")).toBe("This chat is no longer paired.");
  expect(await say(7, "/help")).toBe("");
  expect(await mia.call("subscriptions.list", {})).toEqual([]);
  await refused(subscribe("telegram:7"), "not_found");
});

test("codes lapse, and a chat that guesses must wait", async () => {
  const { start, say, person, clock } = await createBot();
  const mia = await person("mia", "member");
  const draw = async () => `/pair ${(await mia.call("telegram.pair", {})).code}`;
  const old = await draw();
  clock.advance(600);
  const stop = start();
  expect(await say(7, old)).toBe(WRONG);
  for (const guess of "ABC") await say(7, `/pair ${guess}`);
  expect(await say(7, "/pair D")).toContain("Too many tries");
  expect(await say(7, await draw())).toBe("");
  await stop();
  clock.advance(900);
  start();
  expect(await say(7, await draw())).toContain("paired with mia");
});

test("an unpaired chat, a group, another sender and a disabled person get nothing", async () => {
  const { start, say, paired, owner } = await createBot();
  start();
  const mia = await paired("mia", 7);
  const group = { chat: { id: -5, type: "group" } };
  expect(await say(7, undefined, { sticker: {} })).toContain("only text");
  expect(await say(7, "Hello")).toContain("/new LANE");
  expect(await say(8, "/help")).toBe("");
  expect(await say(7, "/help", group)).toBe("");
  expect(await say(7, `/pair ${(await mia.call("telegram.pair", {})).code}`, group)).toBe("");
  expect(await say(7, "/help", { from: { id: 9, first_name: "Other" } })).toBe("");
  await owner.call("users.update", { name: "mia", disabled: true });
  expect(await say(7, "/help")).toBe("");
});

test("a reply to a notice answers that question and no other, with the role that the person has now", async () => {
  const { start, say, news, paired, owner, card, show, status } = await createBot();
  start();
  const mia = await paired("mia", 7);
  const { id } = await card();
  await mia.call("subscriptions.add", { id, to: "telegram:7" });
  const ask = async () => {
    await owner.call("cards.block", { id, reason: "Which folder?" });
    return replyTo((await news()).at(-1));
  };
  const first = await ask();
  expect(await say(7, "/srv", first)).toMatch(/^mia may not release this card/);
  await owner.call("users.update", { name: "mia", roles: ["orchestrator"] });
  expect(await say(7, "/srv", first)).toContain(`Answered. ${id} is now in ready.`);
  expect((await show(id)).comments.at(-1)).toMatchObject({ author: "mia", body: expect.stringContaining("/srv") });

  const second = await ask();
  expect(await say(7, "/tmp", first)).toContain("since been answered or replaced");
  expect(await status(id)).toBe("blocked");
  await owner.call("cards.unblock", { id });
  expect(await say(7, "Thanks", replyTo((await news()).at(-1)))).toContain("asks no question");
  expect(await say(7, "/tmp", second)).toContain("is now in ready");
});

test("a question that comes by way of the inbox can be answered too", async () => {
  const { start, say, news, paired, card, status } = await createBot();
  start();
  await (await paired("mia", 7, "orchestrator")).call("subscriptions.add", { inbox: true, to: "telegram:7" });
  const { id } = await card({ initial_status: "blocked" });
  await say(7, "Go on", replyTo((await news()).at(-1)));
  expect(await status(id)).toBe("ready");
});

test("polling resumes from the stored offset, and follows the target without a restart", async () => {
  const { start, say, server, owner, addTarget, clock } = await createBot();
  let stop = start();
  const restart = async (seconds: number) => {
    await stop();
    clock.advance(seconds);
    const count = server.polls.length;
    stop = start();
    return (await server.until(() => server.polls[count])).offset;
  };
  await say(7, "Hi");
  expect(await restart(60)).toBe(101);
  expect(await restart(7 * 86_400)).toBeUndefined();

  await say(7, "Hi");
  await owner.call("targets.update", { address: "telegram", variable: "OTHER_BOT" });
  expect((await server.until(() => server.polls.find(({ token }) => token === "2:made-up"))).offset).toBeUndefined();
  await owner.call("targets.remove", { address: "telegram", force: true });
  await addTarget();
  await server.until(() => server.polls.at(-1)?.token === "1:made-up");
});

test("a refused token backs off and alerts once, until it works or the target goes", async () => {
  const { start, say, server, alerts, clock, until, owner } = await createBot();
  server.bot.refuse = 401;
  start();
  for (const seconds of [2, 4, 8]) await clock.elapse(seconds);
  await server.until(() => server.polls.length === 4);
  expect(await alerts()).toMatchObject([{ detail: expect.stringContaining("token in BOT") }]);
  server.bot.refuse = 0;
  await clock.elapse(16);
  await say(7, "Hi");
  expect(await alerts()).toEqual([]);

  server.bot.refuse = 401;
  server.expirePoll();
  await until(async () => (await alerts()).length === 1);
  await owner.call("targets.remove", { address: "telegram", force: true });
  await until(async () => (await alerts()).length === 0);
});

test("another poller raises an alert that one success does not clear", async () => {
  const { start, say, server, alerts, clock } = await createBot();
  start();
  await say(7, "Hi");
  await fetch(`${server.url}/bot1:made-up/getUpdates`, { method: "POST", body: "{}" });
  await clock.elapse(2);
  await say(7, "Hi");
  expect(await alerts()).toMatchObject([{ detail: expect.stringContaining("Another program") }]);
  clock.advance(300);
  await say(7, "Hi");
  expect(await alerts()).toEqual([]);
});

test("the CLI gets a code, lists chats and unpairs one", async () => {
  const { muster, json, owner, person, app, clock } = await createCli();
  const env = { MUSTER_TOKEN: (await person("mia", "member")).token };
  expect((await muster(["telegram", "pair"], { env })).stderr).toContain("No Telegram bot is set up");
  await owner.call("targets.add", { address: "telegram", location: "http://127.0.0.1:4529", variable: "BOT" });
  expect((await muster(["telegram", "pair"], { env })).stdout).toMatch(/^\/pair \w{4}-\w{4}-\w{4}$/m);
  const data = { id: "7", userId: "7", label: "@mia", personId: 1, pairedAt: clock.now() };
  await app.database.write((db) => db.telegramChat.create({ data }));
  expect((await muster(["telegram", "list"])).stdout).toMatch(/7 +mia .*@mia/);
  await json(["telegram", "unpair", "7"], { env });
  expect((await json(["telegram", "list"])).chats).toEqual([]);
});
