import { expect, test } from "vitest";
import { startChat } from "@/lib/testing/conversations/chat";

async function talk(chat: Awaited<ReturnType<typeof startChat>>, turns: number) {
  for (let turn = 1; turn <= turns; turn++) {
    await chat.say(`Question ${turn}.\nDetail ${turn}.`);
    await chat.answer(`Answer ${turn}.`);
  }
}

test("an agent with no history gets recent turns in full and older ones in short", async () => {
  const chat = await startChat();
  await talk(chat, 12);
  await chat.say("And now?");

  const turn = await chat.begin();

  expect(turn?.follow_up).toBe("And now?");
  expect(turn?.context).toMatch(/- lead: Question 2\.\n.*> Detail 3\..*> Answer 12\..*And now\?$/s);
  expect(turn?.context).not.toContain("Detail 2.");
});

test("a model's summary stands for the oldest turns, and the record stays whole", async () => {
  const chat = await startChat("summarise");
  await talk(chat, 25);
  const record = await chat.messages();
  chat.model.reply({ json: { summary: "They asked fifteen things." } });

  await chat.pass(0);
  await chat.until(() => chat.app.database.read((db) => db.conversation.count({ where: { summaryDue: false } })));

  expect(await chat.messages()).toEqual(record);
  expect(JSON.stringify(chat.model.requests[0].body)).toContain("Detail 15.");
  await chat.say("And now?");
  const { context = "" } = (await chat.begin()) ?? {};
  expect(context).toMatch(/> They asked fifteen things\..*> Detail 16\./s);
  expect(context).not.toContain("Question 15.");
});

test("a summary that the model refuses is counted, and first lines stand in for it", async () => {
  const chat = await startChat("summarise");
  await talk(chat, 25);
  chat.model.reply({ text: "", fields: { choices: [{ message: { refusal: "No" }, finish_reason: "stop" }] } });

  await chat.pass(0);
  await chat.until(() => chat.app.database.read((db) => db.conversation.count({ where: { summaryDue: false } })));

  const read = chat.app.database.read.bind(chat.app.database);
  expect(await read((db) => db.spend.findMany())).toMatchObject([{ source: "summary", tokens: 1200 }]);
  expect((await read((db) => db.conversation.findFirst()))?.summary).toContain("lead: Question 15.");
});

test("a message that a restart cut short is answered afterwards, and a failed one says why", async () => {
  const chat = await startChat();
  await chat.say("/etc/hosts looks wrong");
  await (await chat.begin())?.fail("interrupted");

  const again = await chat.begin();
  expect(again?.follow_up).toBe("/etc/hosts looks wrong");
  await again?.fail("crashed");

  expect(await chat.begin()).toBeNull();
  expect((await chat.messages()).map(({ text }) => text)).toEqual([
    "/etc/hosts looks wrong",
    "The turn failed: It broke",
  ]);
});

test("only its owner speaks in it, and its agent has no more than they have now, and never approves", async () => {
  const chat = await startChat();
  const { conversation } = chat;
  const admin = await chat.person("chief", "admin");
  const { id } = await chat.card();
  await expect(admin.call("conversations.send", { conversation, text: "Hi" })).rejects.toThrow("Only lead may speak");
  await chat.owner.call("users.update", { name: "lead", roles: ["admin"] });
  await chat.say("Hi");
  const agent = (await chat.begin())?.agent;

  expect((await agent?.call("me.show", {}))?.permissions).toEqual(["read", "comment", "create", "link", "route"]);
  await expect(agent?.call("conversations.send", { conversation, text: "/loop Me" })).rejects.toThrow("Only lead");
  await chat.owner.call("users.update", { name: "lead", roles: ["member"] });
  await expect(agent?.call("cards.assign", { id, assignee: "aide" })).rejects.toThrow("may not");
  await expect(chat.say("/goal Pass\ngate: rm -rf .")).rejects.toThrow("only an orchestrator");

  await admin.call("conversations.update", { conversation, archived: true });
  await expect(agent?.call("me.show", {})).rejects.toThrow("has ended");
  await expect(chat.say("Hi")).rejects.toThrow("archived");
});
