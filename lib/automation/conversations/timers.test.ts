import { expect, test } from "vitest";
import { startChat } from "@/lib/testing/conversations/chat";

test("a heartbeat fires only when idle, after the person, and once for all the ticks that it missed", async () => {
  const chat = await startChat();
  await chat.say("/heartbeat every 5 minutes Check the deploy");
  await chat.pass(299);
  expect(await chat.begin()).toBeNull();
  await chat.say("A long task");
  const busy = await chat.begin();

  for (let tick = 0; tick < 4; tick++) await chat.pass(300);
  expect((await chat.shown()).heartbeat?.ticks).toBe(0);
  await busy?.reply("Done");
  await chat.pass(0);
  await chat.say("One more thing");

  expect(await chat.answer("Sure")).toBe("One more thing");
  expect(await chat.answer("NO_REPLY")).toMatch(/do not invent work.*Check the deploy/s);
  await chat.pass(299);
  expect(await chat.begin()).toBeNull();
});

test("a heartbeat answers where it was set, unless it has nothing to say", async () => {
  const chat = await startChat();
  const { conversation } = chat;
  await chat.me.call("conversations.send", { conversation, text: "/hb 1h Look", reply_to: "inbox" });

  for (const reply of ["[SILENT]", "The disk is full"]) {
    await chat.pass(3600);
    await chat.answer(reply);
  }

  const sent = await chat.app.database.read((db) => db.delivery.findMany());
  expect(sent.map(({ text }) => text)).toEqual([
    expect.stringContaining("The heartbeat is active"),
    "The disk is full",
  ]);
  expect((await chat.messages()).filter(({ kind }) => kind === "agent").map(({ quiet }) => quiet)).toEqual([
    true,
    false,
  ]);
});

test("a watching heartbeat calls no model until someone else changes the board", async () => {
  const chat = await startChat();
  await chat.say("/heartbeat every 1m --watch Triage what is new");
  await chat.pass(60);
  expect(await chat.begin()).toBeNull();

  const { id } = await chat.card({ triage: true });
  await chat.pass(60);
  const turn = await chat.begin();
  expect(turn?.follow_up).toContain(`${id}: created`);
  await turn?.agent.call("cards.comment", { id, body: "Seen" });
  await turn?.reply("One new card");
  await chat.pass(60);

  expect(await chat.begin()).toBeNull();
  expect((await chat.shown()).heartbeat).toMatchObject({ ticks: 1, skipped: 2, prompt: "Triage what is new" });
});

test("a self-paced loop backs off to 15 minutes while only the time in its reply changes", async () => {
  const chat = await startChat();
  await chat.say("/loop Watch the queue");
  const paces = [];

  for (const reply of [
    ...[1, 2, 3, 4, 5, 6].map((minute) => `At 09:0${minute}, 4 wait (${minute}s)`),
    "At 09:07, 5 wait",
  ]) {
    await chat.pass((paces.at(-1) ?? 1) - 1);
    if (paces.length > 0) expect(await chat.begin()).toBeNull();
    await chat.pass(1);
    await chat.answer(reply);
    paces.push((await chat.shown()).loop?.seconds);
  }

  expect(paces).toEqual([60, 120, 240, 480, 900, 900, 60]);
});

test.each([
  ["/loop 5m Poll", ["Not yet, so no LOOP_COMPLETE", "Live\nLOOP_COMPLETE"], "says that it is complete"],
  ["/loop --times 3 every 5m Poll", ["a", "a", "a"], "as often as was asked"],
])("%s stops when it should", async (command, replies, reason) => {
  const chat = await startChat();
  await chat.say(command);

  for (const reply of replies) {
    await chat.pass(300);
    await chat.answer(reply);
  }
  await chat.pass(300);

  expect(await chat.begin()).toBeNull();
  expect((await chat.shown()).loop).toMatchObject({
    status: "done",
    seconds: 300,
    reason: expect.stringContaining(reason),
  });
});

test("a loop stops at its hundredth tick", async () => {
  const chat = await startChat();
  await chat.say("/loop 5m Poll");
  const loop = JSON.stringify({ ...(await chat.shown()).loop, ticks: 98 });
  await chat.app.database.write((db) => db.conversation.updateMany({ data: { loop } }));
  const statuses = [];

  for (const reply of ["99", "100"]) {
    await chat.pass(300);
    await chat.answer(reply);
    statuses.push((await chat.shown()).loop?.status);
  }

  expect(statuses).toEqual(["active", "done"]);
});

test("--until is judged after each tick, and a judge that is down does not stop the loop", async () => {
  const chat = await startChat("judge");
  await chat.say('/loop 1m Poll the deploy --until "it is live"');

  for (const verdict of ["continue", null, "done"]) {
    if (verdict) chat.model.reply({ json: { verdict, reason: "Because" } });
    await chat.pass(60);
    await chat.answer(`Status: ${verdict}`);
    await chat.pass(0);
    await chat.until(async () => (await chat.shown()).loop?.unjudged === null);
  }

  expect((await chat.shown()).loop).toMatchObject({ status: "done", ticks: 3, until: "it is live" });
});

test("/loop stop ends a loop, /stop pauses one, and three failed turns pause the timers", async () => {
  const chat = await startChat();
  await chat.say("/loop 1s Poll");
  await chat.pass(0);
  await chat.say("/loop stop");
  expect(await chat.begin()).toBeNull();

  expect(await chat.say("/loop 1s Poll")).toContain("every 30s");
  await chat.pass(0);
  await chat.begin();
  expect(await chat.say("/stop")).toContain("The loop is paused");
  await chat.say("/loop resume");
  for (let turn = 0; turn < 3; turn++) {
    await chat.pass(30);
    await (await chat.begin())?.fail("crashed");
  }

  expect((await chat.shown()).loop).toMatchObject({
    status: "paused",
    reason: expect.stringContaining("3 turns in a row"),
  });
});

test.each([
  ["/heartbeat every 30s Look", "least interval is 60"],
  ["/heartbeat Look", "Say how often"],
  ["/loop 5m", "Say what to repeat"],
  ["/loop Poll --times lots", "whole number"],
  ["/loop Poll --until live", "needs a judge"],
  ["/loop every 400d Poll", "31 days"],
  ["/subgoal More", "There is no goal"],
  ["/goal Pass\nturns: 0", "from 1 to 1000"],
  ["/gaol Pass", "no command /gaol"],
])("%s is refused, and leaves nothing", async (command, cause) => {
  const chat = await startChat();

  await expect(chat.say(command)).rejects.toThrow(cause);
  expect(await chat.messages()).toEqual([]);
});
