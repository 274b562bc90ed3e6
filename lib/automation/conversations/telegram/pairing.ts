import { randomInt } from "node:crypto";
import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import { addSeconds, epoch } from "@/lib/model/time";
import { personActor } from "@/lib/people/credentials";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Person } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { sha256 } from "@/lib/platform/system/random";
import { unpair } from "./chats";

const CODE_SECONDS = 600;
/** With no 0, O, 1 or I to misread. Twelve of them are 60 bits, which no number of chats can guess in time. */
const ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const MOST_GUESSES = 5;
const GUESS_SECONDS = 900;

export const issueCode = write({
  summary: "Get a code that pairs a Telegram chat. It works once, for ten minutes, and replaces any earlier one",
  route: "POST /telegram/codes",
  access: ["account"],
  secret: true,
  input: z.strictObject({}),
  output: z.object({ code: z.string().describe("Send `/pair CODE` to the bot"), expires_at: z.int() }),
  async run(ctx) {
    if (!(await ctx.db.target.findUnique({ where: { address: "telegram" } }))) {
      const how = "An admin adds it in Settings, or with `muster targets add telegram --secret-env VARIABLE`.";
      throw new Refusal("conflict", `No Telegram bot is set up. ${how}`);
    }
    const { id: personId } = await ctx.db.person.findUniqueOrThrow({ where: { name: ctx.actor.name } });
    const draw = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
    const code = [draw(), draw(), draw()].join("-");
    const data = { hash: hashOf(code), expiresAt: addSeconds(ctx.now, CODE_SECONDS) };
    await ctx.db.telegramCode.upsert({ where: { personId }, create: { personId, ...data }, update: data });
    return { code, expires_at: epoch(data.expiresAt) };
  },
});

export interface Speaker {
  chatId: string;
  userId: string;
  label: string;
}

/**
 * Returns the paired person, or else a refusal to send to the chat. Null means that the chat was already told to wait.
 */
export async function redeemCode(ctx: WriteContext, speaker: Speaker, code: string): Promise<Person | string | null> {
  const { chatId, userId, label } = speaker;
  await ctx.db.telegramGuess.deleteMany({ where: { since: { lte: addSeconds(ctx.now, -GUESS_SECONDS) } } });
  const guesses = (await ctx.db.telegramGuess.findUnique({ where: { chatId } }))?.count ?? 0;
  if (guesses >= MOST_GUESSES) return null;

  const issued = await ctx.db.telegramCode.findFirst({ where: { hash: hashOf(code), expiresAt: { gt: ctx.now } } });
  const person = issued && (await ctx.db.person.findFirst({ where: { id: issued.personId, disabledAt: null } }));
  if (!person) {
    const count = guesses + 1;
    await ctx.db.telegramGuess.upsert({
      where: { chatId },
      create: { chatId, count, since: ctx.now },
      update: { count },
    });
    if (count === MOST_GUESSES) return `Too many tries. Wait ${GUESS_SECONDS / 60} minutes, then send a new code.`;
    return code ? "That code is wrong, used or expired." : "Send /pair and your code.";
  }

  const asPerson = { ...ctx, actor: personActor(person) };
  await ctx.db.telegramCode.delete({ where: { personId: person.id } });
  await ctx.db.telegramGuess.deleteMany({ where: { chatId } });
  const before = await ctx.db.telegramChat.findFirst({ where: { id: chatId, unpairedAt: null } });
  if (before && before.personId !== person.id) await unpair(asPerson, before);
  const data = { userId, label, personId: person.id, pairedAt: ctx.now, unpairedAt: null };
  await ctx.db.telegramChat.upsert({ where: { id: chatId }, create: { id: chatId, ...data }, update: data });
  await appendEvent(asPerson, { kind: "telegram_paired", payload: { person: person.name } });
  return person;
}

function hashOf(code: string): string {
  return sha256(code.toUpperCase().replace(/[\s-]/g, ""));
}
