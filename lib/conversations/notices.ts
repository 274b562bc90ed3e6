import type { WriteContext } from "@/lib/core";
import { Refusal } from "@/lib/model/errors";
import { addMessage, queuedMessages, queueMessage } from "./messages";
import { loadChat, saveChat } from "./store";

interface Notice {
  title: string;
  text: string;
  /** Start a turn for it. Otherwise the agent reads it with its next. */
  wake: boolean;
  /** A repeat with the same key adds nothing. */
  key: string;
}

export async function postNotice(ctx: WriteContext, id: string, { title, text, wake, key }: Notice): Promise<void> {
  const chat = await loadChat(ctx, id);
  if (chat.archivedAt) throw new Refusal("conflict", `The conversation ${id} is archived.`);
  if (await ctx.db.message.findUnique({ where: { key } })) return;
  // A turn that is already in line will bring this one too.
  const wakes = wake && (await queuedMessages(ctx, chat)).length === 0;
  await (wakes ? queueMessage : addMessage)(ctx, chat, {
    kind: "notice",
    text: [title, text].filter(Boolean).join("\n"),
    key,
  });
  await saveChat(ctx, chat);
}
