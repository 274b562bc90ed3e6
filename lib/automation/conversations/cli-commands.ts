import { type Actor, SYSTEM, unlessBound } from "@/lib/model/access";
import { conversationJson, messageJson } from "@/lib/model/json-columns";
import { actorBehind } from "@/lib/people/credentials";
import { type App, inReadTransaction, inWriteTransaction } from "@/lib/platform/context";
import { afterTick } from "./loop";
import { tell } from "./messages";
import { saveChat, toChat } from "./store";

export interface PendingCommand {
  id: number;
  /** Such as `kanban list --status ready`. */
  line: string;
  board: string;
  /** Null if the sender has since lost access to the board. */
  actor: Actor | null;
}

/** The slash commands that are the CLI's to run, oldest first. */
export function pendingCommands(app: App): Promise<PendingCommand[]> {
  return inReadTransaction({ app, actor: SYSTEM }, async ({ db }) => {
    if (!(await db.direct.has("Message", { state: "pending" }))) return [];
    const pending = await db.message.findMany({
      where: { state: "pending" },
      include: { conversation: true },
      orderBy: { state: "asc" },
    });
    const commands: PendingCommand[] = [];
    for (const { id, text, data, conversation } of pending.sort((a, b) => a.id - b.id)) {
      const { boardSlug: board, ownerId } = conversation;
      const sender = await actorBehind(db, ownerId, board);
      // Everyone on the board can read the answer, so the command is confined to this board.
      const given = unlessBound(
        [...(messageJson.data.read({ data })?.permissions ?? conversationJson.permissions.read(conversation))],
        [board],
      );
      const permissions = sender?.permissions.filter((one) => given.includes(one) && one !== "account") ?? [];
      commands.push({ id, line: text.slice(1), board, actor: sender && { ...sender, permissions, boards: [board] } });
    }
    return commands;
  });
}

export function answerCommand(app: App, id: number, output: string): Promise<void> {
  return inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    const found = await ctx.db.message.findFirst({ where: { id, state: "pending" }, include: { conversation: true } });
    if (!found) return;
    const { conversation, ...command } = found;
    const chat = toChat(conversation);
    const text = app.redactor.text(output);
    await ctx.db.message.update({ where: { id }, data: { state: "done" } });
    await tell(ctx, chat, text, { replyTo: command.replyTo, answers: id });
    await saveChat(ctx, chat);
    await afterTick(ctx, chat, command, text);
  });
}
