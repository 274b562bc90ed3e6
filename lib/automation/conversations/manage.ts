import { z } from "zod";
import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { conversationJson } from "@/lib/model/json-columns";
import { conversationView } from "@/lib/model/views/conversations";
import { type Context, forbid, requirePermission, write } from "@/lib/platform/context";
import { randomHex } from "@/lib/platform/system/random";
import { loadLane, spawnsWorkers } from "@/lib/runs/lanes";
import { conversationGuard } from "./guard";
import { tell } from "./messages";
import { stopWork } from "./stop";
import { type Chat, conversationRef, loadChat, saveChat, toChat } from "./store";
import { pauseHeartbeat, pauseLoop } from "./timers";
import { toConversationView, UNTITLED } from "./view";

export const createConversation = write({
  summary: "Start a conversation with a lane",
  route: "POST /boards/{board}/conversations",
  access: ["create"],
  input: z.strictObject({
    board: field.boardSlug,
    lane: field.name,
    title: field.label.optional().describe("The first message's, if omitted"),
    workdir: field.absolutePath.nullish().describe("A scratch folder of its own, if omitted"),
    model: field.label.nullish().describe("The lane's, if omitted"),
  }),
  output: conversationView,
  async run(ctx, { board, lane, title = UNTITLED, workdir, model }) {
    const { kind, name: ownerName, key: ownerKey, personId: ownerId, permissions } = ctx.actor;
    if (kind === "run") throw forbid("A conversation is a person's. Create a card instead.");
    if (workdir || model) requirePermission(ctx.actor, ["route"], "choose a conversation's folder or model");
    await loadOpenBoard(ctx, board);
    if (!spawnsWorkers(await loadLane(ctx, lane))) {
      throw new Refusal("invalid", `The lane "${lane}" is manual, and cannot hold a conversation.`, { field: "lane" });
    }
    let id = `c_${randomHex(4)}`;
    while (await ctx.db.conversation.findUnique({ where: { id } })) id = `c_${randomHex(4)}`;
    const owner = { ownerName, ownerKey, ownerId, permissions: conversationJson.permissions.write(permissions) };
    const data = {
      id,
      boardSlug: board,
      lane,
      title,
      workdir,
      model,
      ...owner,
      createdAt: ctx.now,
      updatedAt: ctx.now,
    };
    const chat = toChat(await ctx.db.conversation.create({ data }));
    await saveChat(ctx, chat);
    return toConversationView(ctx, chat);
  },
});

export const updateConversation = write({
  summary: "Rename, archive or restore a conversation. Archiving stops it, and pauses its timers",
  route: "PATCH /conversations/{conversation}",
  access: ["create", "route"],
  guard: conversationGuard,
  input: z.strictObject({ ...conversationRef, title: field.label.optional(), archived: z.boolean().optional() }),
  output: conversationView,
  async run(ctx, { conversation, title, archived }) {
    const chat = await loadTended(ctx, conversation);
    if (archived) {
      await stopWork(ctx, chat);
      await pauseHeartbeat(ctx, chat, "The conversation was archived.");
      await pauseLoop(ctx, chat, "The conversation was archived.");
    }
    const archivedAt = archived === undefined ? chat.archivedAt : archived ? (chat.archivedAt ?? ctx.now) : null;
    await saveChat(ctx, chat, { title: title ?? chat.title, archivedAt });
    return toConversationView(ctx, chat);
  },
});

export const stopConversation = write({
  summary: "Cut a conversation's turn short, and drop the messages that wait",
  route: "POST /conversations/{conversation}/stop",
  access: ["create", "route"],
  guard: conversationGuard,
  input: z.strictObject(conversationRef),
  output: conversationView,
  async run(ctx, { conversation }) {
    const chat = await loadTended(ctx, conversation);
    await tell(ctx, chat, await stopWork(ctx, chat), { replyTo: null });
    return toConversationView(ctx, chat);
  },
});

async function loadTended(ctx: Context, id: string): Promise<Chat> {
  const chat = await loadChat(ctx, id);
  if (ctx.actor.kind === "run") throw forbid("Only a person may stop or change a conversation.");
  if (ctx.actor.key !== chat.ownerKey)
    requirePermission(ctx.actor, ["route"], "stop or change someone else's conversation");
  return chat;
}
