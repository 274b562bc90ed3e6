import { z } from "zod";
import { addComment, type CardRow, insertCard, loadCard, loadOpenCard, newCard, unblockCard } from "@/lib/cards";
import { type StagedFile, storeAttachment } from "@/lib/cards/attachments";
import { loadOpenBoard } from "@/lib/cards/boards";
import { requireAssignee } from "@/lib/cards/forms";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip, firstLine, formatBytes } from "@/lib/model/format";
import { canonicalJson } from "@/lib/model/json";
import { LIMITS } from "@/lib/model/limits";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { hasEnded, inboundView } from "@/lib/model/views/inbound";
import { type Context, inReadTransaction, requirePermission, type WriteContext, write } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/system/random";
import { discardFiles, sentFiles, stageFiles } from "./parts";
import { asks, contextOf, senderOf, stateOf, toInboundView } from "./view";

const TITLE_CHARACTERS = 160;
const EXCERPT_CHARACTERS = 1000;

const sentMessage = z
  .strictObject({
    message_id: field.label.describe("The same message, sent again under it, changes nothing"),
    id: field.cardId.optional().describe("The card that it follows up"),
    context_id: field.label.optional().describe("Without an id, it answers the question of the context's last card"),
    text: field.body.default(""),
    files: sentFiles,
    board: field.boardSlug.optional(),
    title: field.title.optional().describe("The text's first line if omitted"),
    assignee: field.name.optional(),
    priority: field.priority.optional(),
    tenant: field.label.optional(),
    related: z.array(field.cardId).max(LIMITS.parents).default([]),
  })
  .refine(({ text, files }) => text.trim() !== "" || files.length > 0, "holds no text and no file");
type SentMessage = z.output<typeof sentMessage>;

type Destination = { repeats: CardRow } | { follows: CardRow } | { board: Board };

export const receiveMessage = write({
  summary: "Send an A2A message. It becomes a card with its files, or follows one up",
  route: "POST /inbound",
  access: ["create", "comment"],
  input: sentMessage,
  output: inboundView,
  async prepare(ctx, message): Promise<{ digest: string; files: StagedFile[] }> {
    const digest = sha256(canonicalJson(message));
    // The destination is checked here too, so that no file is fetched for a repeated or refused message.
    const to = await inReadTransaction(ctx, (reading) => destinationOf(reading, message, digest));
    return { digest, files: "repeats" in to ? [] : await stageFiles(ctx, message.files) };
  },
  cleanUp: ({ files }) => discardFiles(files),
  async run(ctx, message, { digest, files }) {
    const to = await destinationOf(ctx, message, digest);
    if ("repeats" in to) return toInboundView(ctx, to.repeats);
    const card = "board" in to ? await openCard(ctx, to.board, message, files) : to.follows;
    for (const { blob, filename, content_type: contentType } of files) {
      await storeAttachment(ctx, card, blob, { filename, contentType });
    }
    const words = message.text.trim() || filesInWords(files);
    const question = "follows" in to && asks(ctx.actor, card) ? card.holdReason : null;
    if ("follows" in to) await followUp(ctx, card, words);
    await ctx.db.inboundMessage.createMany({
      data: {
        sender: senderOf(ctx.actor),
        messageId: message.message_id,
        digest,
        cardId: card.id,
        contextId: message.context_id ?? (await contextOf(ctx, card)),
        excerpt: clip(words, EXCERPT_CHARACTERS),
        question: question && clip(question, EXCERPT_CHARACTERS),
        createdAt: ctx.now,
      },
    });
    return toInboundView(ctx, await loadCard(ctx, { id: card.id }));
  },
});

async function destinationOf(ctx: Context, message: SentMessage, digest: string): Promise<Destination> {
  const { actor } = ctx;
  const { message_id: messageId } = message;
  const earlier = await ctx.db.inboundMessage.findUnique({
    where: { sender_messageId: { sender: senderOf(actor), messageId } },
  });
  if (earlier && earlier.digest !== digest) {
    throw new Refusal("invalid", `The message id "${messageId}" was used for another message, to ${earlier.cardId}.`);
  }
  if (earlier) return { repeats: await loadCard(ctx, { id: earlier.cardId }) };

  const id = message.id ?? (await askingIn(ctx, message.context_id));
  if (id !== undefined) return { follows: await loadFollowed(ctx, id, message.context_id) };
  requirePermission(actor, ["create"], "create a card");
  const only = actor.boards?.length === 1 ? actor.boards[0] : undefined;
  const board = await loadOpenBoard(ctx, message.board ?? only ?? DEFAULT_BOARD);
  if (message.assignee !== undefined) await requireAssignee(ctx, message.assignee, "assignee");
  return { board };
}

/**
 * Finds the card that asks a question in an A2A context, since Hermes answers with the context's id and no task's id.
 */
async function askingIn(ctx: Context, contextId: string | undefined): Promise<string | undefined> {
  if (contextId === undefined) return undefined;
  const last = await ctx.db.inboundMessage.findFirst({
    where: { contextId, sender: senderOf(ctx.actor) },
    orderBy: { id: "desc" },
    include: { card: true },
  });
  return last && asks(ctx.actor, last.card as CardRow) ? last.cardId : undefined;
}

async function loadFollowed(ctx: Context, id: string, contextId: string | undefined): Promise<CardRow> {
  requirePermission(ctx.actor, ["comment"], "comment on a card");
  const { card } = await loadOpenCard(ctx, { id });
  const [state, own] = [await stateOf(ctx, card), await contextOf(ctx, card)];
  if (contextId !== undefined && contextId !== own) {
    throw new Refusal("invalid", `${id} belongs to the context "${own}", not "${contextId}".`);
  }
  if (hasEnded(state)) {
    throw new Refusal("conflict", `${id} is ${state}, and takes no more messages. Send one without a task id.`);
  }
  return card;
}

async function openCard(ctx: WriteContext, board: Board, message: SentMessage, files: StagedFile[]): Promise<CardRow> {
  const { text, assignee, priority, tenant, related } = message;
  const headline = text.trimStart().startsWith("```") ? "A message with data" : text.trim() || filesInWords(files);
  const title = message.title ?? firstLine(headline, TITLE_CHARACTERS);
  const body = text.trim() === title ? null : text || null;
  const input = newCard.parse({ title, body, assignee, priority, tenant, related });
  return (await insertCard(ctx, board, input)).card;
}

async function followUp(ctx: WriteContext, card: CardRow, text: string): Promise<void> {
  if (Buffer.byteLength(text) > LIMITS.noteBytes) {
    throw new Refusal("too_large", `A follow-up's text is over the limit of ${formatBytes(LIMITS.noteBytes)}.`);
  }
  if (asks(ctx.actor, card)) await unblockCard.run(ctx, { id: card.id, reason: text }, undefined);
  else await addComment(ctx, card, { body: text });
}

function filesInWords(files: StagedFile[]): string {
  return `See ${files.map(({ filename }) => filename).join(", ")}`;
}
