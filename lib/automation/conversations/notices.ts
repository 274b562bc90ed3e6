import { MAX_WAKES } from "@/lib/model/conversations";
import { Refusal } from "@/lib/model/errors";
import { messageJson } from "@/lib/model/json-columns";
import type { WriteContext } from "@/lib/platform/context";
import { addMessage, queuedMessages, queueMessage, tell } from "./messages";
import { loadChat, saveChat } from "./store";

const WAKE = messageJson.data.write({ wake: true });

interface Notice {
  title: string;
  text: string;
  /** Whether the notice starts a turn. If not, the agent reads it with its next turn. */
  wake: boolean;
  /** A repeat with the same key adds nothing. */
  key: string;
}

export async function postNotice(ctx: WriteContext, id: string, { title, text, wake, key }: Notice): Promise<void> {
  const chat = await loadChat(ctx, id);
  if (chat.archivedAt) throw new Refusal("conflict", `The conversation ${id} is archived.`);
  if (await ctx.db.message.findUnique({ where: { key } })) return;
  // A turn that is already in line will bring this notice to the agent too.
  const wanted = wake && (await queuedMessages(ctx, chat)).length === 0;
  const spent = wanted ? await wakesInARow(ctx, id) : 0;
  const wakes = wanted && spent < MAX_WAKES;
  await (wakes ? queueMessage : addMessage)(ctx, chat, {
    kind: "notice",
    text: [title, text].filter(Boolean).join("\n"),
    key,
    data: wakes ? WAKE : null,
  });
  if (spent === MAX_WAKES) {
    const said = `Notices have woken the agent ${MAX_WAKES} times in a row. They start no more turns until you write here.`;
    const told = await tell(ctx, chat, said, { replyTo: null, needsOwner: true });
    // This message is counted among the wakes, so that it is said only once.
    await ctx.db.message.update({ where: { id: told.id }, data: { data: WAKE } });
  }
  await saveChat(ctx, chat);
}

/** Counts the wakes since a person last wrote. Without a limit, an agent's own card moves would wake it for ever. */
async function wakesInARow({ db }: WriteContext, conversationId: string): Promise<number> {
  const latest = await db.message.findMany({
    where: { conversationId, OR: [{ kind: { in: ["person", "command"] } }, { data: WAKE }] },
    select: { data: true },
    orderBy: { id: "desc" },
    take: MAX_WAKES + 1,
  });
  const person = latest.findIndex(({ data }) => data !== WAKE);
  return person === -1 ? latest.length : person;
}
