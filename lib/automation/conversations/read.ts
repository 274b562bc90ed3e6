import { z } from "zod";
import * as field from "@/lib/model/fields";
import { type ConversationView, conversationView, messageView } from "@/lib/model/views/conversations";
import { boardScope, read } from "@/lib/platform/context";
import { conversationRef, loadChat, toChat } from "./store";
import { toConversationView, toMessageView, toWholeView } from "./view";

export const listConversations = read({
  summary: "List conversations, the latest first",
  route: "GET /conversations",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    archived: z.boolean().default(false).describe("List the archived ones instead"),
    mine: z.boolean().default(false),
    limit: z.int().min(1).max(1000).default(100),
  }),
  output: z.array(conversationView),
  async run(ctx, { board, archived, mine, limit }) {
    const rows = await ctx.db.conversation.findMany({
      where: {
        ...boardScope(ctx.actor, board),
        archivedAt: archived ? { not: null } : null,
        ...(mine && { ownerKey: ctx.actor.key }),
      },
      orderBy: { updatedAt: "desc" },
      take: limit,
    });
    const views: ConversationView[] = [];
    for (const row of rows) views.push(await toConversationView(ctx, toChat(row)));
    return views;
  },
});

export const showConversation = read({
  summary: "Show a conversation, with its goal, heartbeat and loop",
  route: "GET /conversations/{conversation}",
  access: ["read"],
  input: z.strictObject(conversationRef),
  output: conversationView,
  run: async (ctx, { conversation }) => toWholeView(ctx, await loadChat(ctx, conversation)),
});

export const listMessages = read({
  summary: "Read a conversation's transcript, oldest first: its end, or a page before or after a message",
  route: "GET /conversations/{conversation}/messages",
  access: ["read"],
  input: z.strictObject({
    ...conversationRef,
    before: field.rowId.optional(),
    after: z.int().min(0).optional(),
    limit: z.int().min(1).max(1000).default(100),
  }),
  output: z.object({ messages: z.array(messageView), more: z.boolean().describe("In the direction of the reading") }),
  async run(ctx, { conversation, before, after, limit }) {
    const rows = await ctx.db.message.findMany({
      where: { conversationId: (await loadChat(ctx, conversation)).id, id: { lt: before, gt: after } },
      orderBy: { id: after === undefined ? "desc" : "asc" },
      take: limit + 1,
    });
    return {
      messages: rows
        .slice(0, limit)
        .sort((a, b) => a.id - b.id)
        .map(toMessageView),
      more: rows.length > limit,
    };
  },
});
