import { expect, test } from "vitest";
import { startChat } from "@/lib/testing/conversations/chat";
import { exported, imported, rewritten } from "@/lib/testing/transfer/archives";

test("a conversation is listed while its loop is active or paused, and takes no place in the list afterwards", async () => {
  const { owner, me, say, conversation, clock } = await startChat();
  const listed = async () => {
    const { loops, truncated } = await owner.call("manifest.list", { limit: 1 });
    return [loops.map(({ id }) => id), truncated];
  };
  await say("/loop 5m Poll");
  await say("/loop pause");
  expect(await listed()).toEqual([[conversation], false]);

  clock.advance(1);
  const { id: newer } = await me.call("conversations.create", { board: "default", lane: "aide" });
  await me.call("conversations.send", { conversation: newer, text: "/loop 5m Poll" });
  expect(await listed()).toEqual([[newer], true]);
  await me.call("conversations.send", { conversation: newer, text: "/loop stop" });
  expect(await listed()).toEqual([[conversation], false]);
});

test("a heartbeat is listed after an import from an archive that is older than hasLiveLoop", async () => {
  const chat = await startChat();
  await chat.say("/heartbeat every 5m Look around");
  const older = await rewritten(await exported(chat), "tables/Conversation/000001.jsonl", (text) => {
    const { hasLiveLoop, ...row } = JSON.parse(text);
    expect(hasLiveLoop).toBe(1);
    return `${JSON.stringify(row)}\n`;
  });
  await imported(chat, older);
  const { loops } = await chat.owner.call("manifest.list", { board: "moved" });
  expect(loops).toMatchObject([{ mechanism: "heartbeat", state: "paused" }]);
});
