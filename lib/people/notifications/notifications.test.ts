import { readFileSync } from "node:fs";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { SYSTEM } from "@/lib/model/access";
import { inWriteTransaction } from "@/lib/platform/context";
import { enqueue } from "@/lib/platform/outbox";
import { createCli } from "@/lib/testing/cli";
import { startReceiver, startSlack, startTelegram } from "@/lib/testing/receivers";
import { createWorld, tempFolder } from "@/lib/testing/world";
import { OutboxSender } from "./outbox-sender";

async function setUp(start: () => ReturnType<typeof startReceiver> = startReceiver, address = "webhook:ops") {
  const server = await start();
  onTestFinished(server.close);
  const world = createWorld({ BOT: "1:made-up", HOOK: `${server.url}/services/x` });
  const { app, owner, clock } = world;
  await app.database.write((db) => db.setting.create({ data: { key: "fetch_allow", value: `["${server.host}"]` } }));
  const variable = address.includes(":") ? null : "BOT";
  const { secret } = await owner.call("targets.add", { address, location: server.url, variable, shared: true });
  const sender = new OutboxSender(app);
  return {
    ...{ ...world, server, secret, sender },
    send: (to: string, text = "", cardId?: string) =>
      inWriteTransaction({ app, actor: SYSTEM }, (ctx) =>
        enqueue(ctx, { to, title: "T", text, boardSlug: "default", cardId }),
      ),
    states: async () => (await owner.call("deliveries.list", {})).map(({ state }) => state).reverse(),
    alerts: async () => (await owner.call("attention.list", {})).items.filter(({ kind }) => kind === "alert"),
    /** Sends what is due, moves the clock to the next try, and says how far that was. */
    async step() {
      const wait = (((await sender.drain()) ?? clock.now()).getTime() - clock.now().getTime()) / 1000;
      clock.advance(wait);
      return wait;
    },
  };
}

test("a receiver that is down for a day alerts once, then gets everything in order after a restart", async () => {
  const { server, send, step, states, alerts, clock, app, secret } = await setUp();
  server.state.intercept = () => ({ status: 503 });
  await send("webhook:ops", "one");
  await send("webhook:ops", "two");
  expect([await step(), await step(), await step()]).toEqual([5, 10, 20]);
  clock.advance(86_400);
  await step();
  expect(await states()).toEqual(["pending", "pending"]);
  expect(await alerts()).toHaveLength(1);
  server.state.intercept = () => undefined;
  await new OutboxSender(app).drain();
  expect(server.messages().map(({ data }) => data.text)).toEqual(["one", "two"]);
  expect(await states()).toEqual(["delivered", "delivered"]);
  expect(await alerts()).toEqual([]);
  expect(new Set(server.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
  const { headers, body } = server.requests.at(-1) ?? expect.unreachable();
  expect(headers["webhook-signature"]).toBe(
    new Webhook(secret ?? "").sign(headers["webhook-id"] ?? "", clock.now(), body),
  );
});

test("a receiver that hangs holds up no other", async () => {
  const { server, send, sender, owner, until, states } = await setUp();
  const location = `${tempFolder()}/notices.log`;
  await owner.call("targets.add", { address: "file:log", location });
  server.state.intercept = () => new Promise(() => {});
  await send("webhook:ops");
  await send("file:log", "  a <b>\n*c*");
  await sender.tick();
  await until(async () => (await states())[1] === "delivered");
  await sender.stop();
  expect(await states()).toEqual(["pending", "delivered"]);
  expect(readFileSync(location, "utf8")).toContain("T\n  a <b>\n*c*\n");
});

test("a notice for a target that has gone fails, and alerts once", async () => {
  const { send, step, states, alerts } = await setUp();
  await send("webhook:gone");
  await send("webhook:gone");
  await step();
  expect(await states()).toEqual(["failed", "failed"]);
  expect(await alerts()).toMatchObject([{ title: "Notices are not reaching the webhook gone" }]);
});

test("Slack gets escaped text in whole pieces, and its refusals are obeyed", async () => {
  const { server, send, step, states, owner } = await setUp(startSlack, "slack");
  await send("slack:C123", "<!channel>&".repeat(300));
  server.state.intercept = () => ({ status: 429, headers: { "retry-after": "42" } });
  expect(await step()).toBe(42);
  server.state.intercept = () => undefined;
  expect([await step(), await step()]).toEqual([1, 0]);
  expect(
    server
      .messages()
      .map(({ text }) => text)
      .join(""),
  ).toBe(`T\n${"&lt;!channel&gt;&amp;".repeat(300)}`);
  for (const { text } of server.messages()) expect(text.length).toBeLessThanOrEqual(4000);
  server.state.intercept = () => ({ status: 200, body: { ok: false, error: "channel_not_found" } });
  await send("slack:C999");
  await step();
  expect(await states()).toEqual(["delivered", "failed"]);
  server.state.intercept = () => undefined;
  await owner.call("deliveries.retry", { delivery: 2 });
  await owner.call("targets.add", { address: "slack:hook", variable: "HOOK" });
  await send("slack:hook");
  await step();
  await step();
  expect(await states()).toEqual(["delivered", "delivered", "delivered"]);
});

test("Telegram is paced, pings nobody, and its messages are kept with their card", async () => {
  const { server, send, step, app } = await setUp(startTelegram, "telegram");
  const text = `@someone ${"😀".repeat(2500)}`;
  await send("telegram:-100:7", text, "t_1");
  expect(await step()).toBe(3);
  const body = { ok: false, error_code: 429, description: "Too Many Requests", parameters: { retry_after: 77 } };
  server.state.intercept = () => ({ status: 429, body });
  expect(await step()).toBe(77);
  server.state.intercept = () => undefined;
  await step();
  expect(
    server
      .messages()
      .map((message) => message.text)
      .join(""),
  ).toBe(`T\n${text}`);
  expect(server.messages()[0]).toMatchObject({
    message_thread_id: 7,
    entities: [{ type: "code", offset: 2, length: 8 }],
  });
  const [kept] = await app.database.read((db) => db.sentMessage.findMany());
  expect(kept).toMatchObject({ chatId: "-100", messageId: "1", cardId: "t_1" });
});

test("an inbox is forwarded, a notice is dismissed, and one who left the board hears nothing", async () => {
  const { server, owner, person, card, step } = await setUp();
  const ann = await person("ann", "reviewer");
  await ann.call("subscriptions.add", { inbox: true, to: "webhook:ops" });
  await ann.call("subscriptions.add", { board: "default", to: "inbox" });
  await expect(ann.call("subscriptions.add", { board: "default", to: "file:x" })).rejects.toThrow(/No target/);
  await owner.call("cards.archive", { id: (await card()).id, reason: "Not needed" });
  await step();
  expect(server.messages()).toMatchObject([{ type: "inbox.notice", data: { text: "Not needed" } }]);
  const entry = (await ann.call("attention.list", {})).items[0]?.id ?? 0;
  await expect(owner.call("attention.clear", { entry })).rejects.toThrow(/no notice/);
  await ann.call("attention.clear", { entry });
  await owner.call("boards.create", { slug: "other" });
  await owner.call("users.update", { name: "ann", boards: ["other"] });
  await owner.call("cards.archive", { id: (await card()).id });
  expect(await owner.call("deliveries.list", {})).toHaveLength(2);
});

test("Hermes' flags subscribe a card, and its children inherit", async () => {
  const { json, card } = await createCli({ server: false });
  await json(["targets", "add", "telegram", "--secret-env", "BOT"]);
  const { id } = await card();
  const chat = ["--platform", "telegram", "--chat-id", "-100", "--thread-id", "7"];
  await json(["notify-subscribe", id, ...chat, "--user-id", "5"]);
  const child = await card({ parents: [id] });
  await json(["notify-unsubscribe", id, ...chat]);
  expect(await json(["notify-list"])).toMatchObject([
    { task_id: child.id, chat_id: "-100", thread_id: "7", user_id: "5" },
  ]);
});

test("a notice holds every line of a hand-off's summary", async () => {
  const { server, owner, card, step } = await setUp();
  const { id } = await card();
  await owner.call("subscriptions.add", { id, to: "webhook:ops" });
  await owner.call("cards.complete", { id, summary: "Today:\n- one\n- two" });
  await step();
  expect(server.messages().map(({ data }) => data.text)).toEqual(["Today:\n- one\n- two"]);
});
