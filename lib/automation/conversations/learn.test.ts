import { expect, test } from "vitest";
import { createWorld } from "@/lib/testing/world";
import { wordsFor } from "./prompts";
import { toChat } from "./store";

test("/learn docs URL asks for a scan, and any other /learn is a turn that ends in a proposal", async () => {
  const { owner, app } = createWorld();
  await owner.call("lanes.add", { name: "aide", command: "true" });
  const { id } = await owner.call("conversations.create", { board: "default", lane: "aide" });
  const send = (text: string) => owner.call("conversations.send", { conversation: id, text });
  expect((await send("/learn docs https://docs.test/guide --lane aide")).answer?.text).toContain("docs.test/guide/");
  expect(await owner.call("docs.sites", {})).toMatchObject([{ assignee: "aide", scan: { state: "queued" } }]);
  await expect(send("/learn")).rejects.toThrow("Say what to learn");
  await expect(send("/learn docs docs.test")).rejects.toThrow("must start with http");

  const { message, answer } = await send("/learn docs are built with make");
  expect(answer).toBeNull();
  const { conversation, ...row } = await app.database.read((db) =>
    db.message.findUniqueOrThrow({ where: { id: message.id }, include: { conversation: true } }),
  );
  expect(wordsFor(toChat(conversation), row)).toMatch(/kanban_propose.*\n\ndocs are built with make$/s);
});
