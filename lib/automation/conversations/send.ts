import { z } from "zod";
import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import { conversationJson, messageJson } from "@/lib/model/json-columns";
import { messageView } from "@/lib/model/views/conversations";
import { write } from "@/lib/platform/context";
import { requireAddress } from "@/lib/platform/outbox";
import { loadLane } from "@/lib/runs/lanes";
import { readCommand } from "./commands";
import { conversationGuard } from "./guard";
import { addMessage, queuedMessages, queueMessage, tell } from "./messages";
import { conversationRef, loadChat, requireOwner, saveChat } from "./store";
import { toMessageView, UNTITLED } from "./view";

const MAX_QUEUED = 50;

export const sendMessage = write({
  summary: "Say something in a conversation, or give it a slash command",
  route: "POST /conversations/{conversation}/messages",
  access: ["create"],
  guard: conversationGuard,
  input: z.strictObject({
    ...conversationRef,
    text: field.requiredNote,
    reply_to: field.label.optional().describe("An address that gets the answers too"),
  }),
  output: z.object({
    message: messageView,
    answer: messageView.nullable().describe("To a slash command that Muster answers at once"),
  }),
  async run(ctx, { conversation, text: written, reply_to }) {
    const chat = await loadChat(ctx, conversation);
    requireOwner(ctx, chat);
    if (chat.archivedAt) throw new Refusal("conflict", `${chat.id} is archived. Restore it first.`);
    await loadOpenBoard(ctx, chat.boardSlug);
    const replyTo = reply_to === undefined ? null : await requireAddress(ctx, reply_to, "reply_to");
    if (replyTo?.startsWith("conversation:")) {
      throw new Refusal("invalid", "A conversation cannot answer into one.", { field: "reply_to" });
    }
    const text = written.trim();
    const said = { author: ctx.actor.name, text, replyTo };
    // From here on, the conversation's goals and timers act with the permissions that its owner has now.
    chat.permissions = conversationJson.permissions.write(ctx.actor.permissions);
    const command = readCommand(text);
    if (command === "cli") {
      const data = messageJson.data.write({ permissions: ctx.actor.permissions });
      const message = await addMessage(ctx, chat, { ...said, kind: "command", state: "pending", data });
      await saveChat(ctx, chat);
      return { message: toMessageView(message), answer: null };
    }
    if (command) {
      const message = await addMessage(ctx, chat, { ...said, kind: "command" });
      const answer = await tell(ctx, chat, await command({ ctx, chat, replyTo, id: message.id }), {
        replyTo,
        answers: message.id,
      });
      const subject = chat.goal?.title ?? chat.loop?.prompt ?? chat.heartbeat?.prompt;
      await saveChat(ctx, chat, chat.title === UNTITLED && subject ? { title: firstLine(subject, 60) } : {});
      return { message: toMessageView(message), answer: toMessageView(answer) };
    }
    await loadLane(ctx, chat.lane);
    if ((await queuedMessages(ctx, chat)).length >= MAX_QUEUED) {
      throw new Refusal(
        "too_large",
        `The limit of ${MAX_QUEUED} messages wait for an answer already. /stop drops them.`,
      );
    }
    const message = await queueMessage(ctx, chat, { ...said, kind: "person" });
    await saveChat(ctx, chat, chat.title === UNTITLED ? { title: firstLine(text, 60) } : {});
    return { message: toMessageView(message), answer: null };
  },
});
