import { z } from "zod";
import { seesBoard } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { personJson } from "@/lib/model/json-columns";
import { quoted } from "@/lib/model/seen";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { rewordNotices } from "@/lib/platform/outbox";
import { openAttention, resolveAttention } from "./records";

const CODE = /```[^`]*```|`[^`\n]*`/g;
/** An @ after a word or a slash is part of an address, and not a mention. */
const MENTION = /(?<![\p{L}\p{N}_./@-])@([\p{L}\p{N}][\p{L}\p{M}\p{N}_.@:-]{0,63})/gu;
/** Korean and Japanese join their particles and honorifics to the name. */
const JOINED_SUFFIX = /(?<=[a-z0-9])[\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Han}].*$/u;
const EXCERPT_CHARACTERS = 1000;

/** Each way to read the names in a text: a name may end in a full stop, and so may the sentence. */
function namesIn(text: string): string[] {
  const words = [...text.replace(CODE, " ").matchAll(MENTION)].map(([, word = ""]) => word.toLowerCase());
  const readings = words.flatMap((word) => [word, word.replace(/[.:-]+$/, ""), word.replace(JOINED_SUFFIX, "")]);
  return [...new Set(readings)];
}

/** A comment resolves its author's own mention, and opens a mention for each person it names who can see the card. */
export async function noteMentions(ctx: WriteContext, card: Card, body: string): Promise<void> {
  const { actor } = ctx;
  const authorId = actor.kind === "person" ? actor.personId : undefined;
  if (authorId !== undefined) await resolveAttention(ctx, mentionKey(card.id, authorId));
  await openMentions(ctx, card, body, namesIn(body));
}

/** After an edit, a mention quotes the new text, or goes if that no longer names its person. Only new names are told. */
export async function followMentions(ctx: WriteContext, card: Card, before: string, after: string): Promise<void> {
  const [old, names] = [namesIn(before), namesIn(after)];
  const [quoted, detail] = [excerptOf(ctx, before), excerptOf(ctx, after)];
  const open = await ctx.db.direct.all("Attention", { cardId: card.id, kind: "mention", detail: quoted });
  for (const { id, personId, openKey } of open) {
    await ctx.db.direct.update("Attention", { id }, { detail });
    const person = await ctx.db.direct.one("Person", { id: personId ?? -1 });
    if (openKey && !names.includes(person?.name ?? "")) await resolveAttention(ctx, openKey);
  }
  if (old.length > 0) await rewordNotices(ctx, card, quoted, detail);
  const known = new Set(old);
  const added = names.filter((name) => !known.has(name));
  await openMentions(ctx, card, after, added);
}

function excerptOf({ actor }: WriteContext, body: string): string {
  return `${actor.name}: ${clip(body, EXCERPT_CHARACTERS) || "(deleted)"}`;
}

async function openMentions(ctx: WriteContext, card: Card, body: string, names: string[]): Promise<void> {
  if (names.length === 0) return;
  const authorId = ctx.actor.kind === "person" ? ctx.actor.personId : undefined;
  for (const person of await ctx.db.person.findMany({ where: { disabledAt: null } })) {
    if (!names.includes(person.name)) continue;
    const boards = personJson.boards.read(person);
    if (person.id === authorId || !seesBoard({ boards }, card.boardSlug)) continue;
    const key = mentionKey(card.id, person.id);
    await resolveAttention(ctx, key);
    await openAttention(ctx, key, {
      kind: "mention",
      role: "admin",
      personId: person.id,
      title: card.title,
      detail: excerptOf(ctx, body),
      boardSlug: card.boardSlug,
      cardId: card.id,
    });
  }
}

export const dismissAttention = write({
  summary: "Take a card's mention or notice out of one's own inbox",
  route: "POST /attention/dismiss",
  access: ["read"],
  guard: { field: "entry" },
  input: z.strictObject({
    id: field.cardId,
    entry: field.rowId
      .optional()
      .describe("The highest id that you saw in the card's entry; refused if a newer one has come"),
  }),
  output: z.object({ dismissed: z.int() }),
  async run(ctx, { id, entry }) {
    const { kind, personId = -1 } = ctx.actor;
    const where = { cardId: id, resolvedAt: null, personId, kind: { in: ["mention", "watched"] } };
    const records = kind === "person" ? await ctx.db.attention.findMany({ where }) : [];
    const own = records.filter(({ boardSlug }) => seesBoard(ctx.actor, boardSlug ?? ""));
    if (own.length === 0) {
      const rule = "Anything else leaves the inbox when the card moves on.";
      throw new Refusal("not_found", `You have no mention or notice for ${id}. ${rule}`);
    }
    const unseen = own.find((record) => entry !== undefined && record.id > entry);
    if (unseen) {
      const message = `${id} has news for you that came after you looked: ${quoted(unseen.detail)}. Nothing was dismissed.`;
      throw new Refusal("conflict", message, { field: "entry" });
    }
    for (const { openKey } of own) await resolveAttention(ctx, openKey ?? "");
    return { dismissed: own.length };
  },
});

function mentionKey(cardId: string, personId: number): string {
  return `mention:${cardId}:${personId}`;
}
