import { expect, test } from "vitest";
import { SYSTEM } from "@/lib/model/access";
import { inWriteTransaction } from "@/lib/platform/context";
import { startChat } from "@/lib/testing/conversations/chat";
import { stopAnswering } from "./stop-answering";

test("a conversation that only mentions an address is left alone when that address goes", async () => {
  const { app, owner, say, shown } = await startChat();
  await say("/heartbeat every 5m telegram:42");
  const { cursor } = await owner.call("events.list", {});

  await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    const { ownerId } = await ctx.db.conversation.findFirstOrThrow();
    await stopAnswering(ctx, ownerId, "telegram:42", "Unpaired");
  });

  expect((await shown()).heartbeat).toMatchObject({ status: "active", prompt: "telegram:42" });
  expect((await owner.call("events.list", { cursor })).events).toEqual([]);
});
