import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { type Actor, SYSTEM } from "@/lib/model/access";
import { DAY_SECONDS, epoch } from "@/lib/model/time";
import { NOTIFICATIONS_PATH } from "@/lib/model/views/notifications";
import { personActor } from "@/lib/people/credentials";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  readSetting,
  type WriteContext,
  writeSetting,
} from "@/lib/platform/context";
import type { Target } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { enqueue } from "@/lib/platform/outbox";
import { addressOf } from "./chats";
import { redeemCode, type Speaker } from "./pairing";

const ALERT_KEY = "telegram:polling";
/** Telegram keeps an update for a day, and after a quiet week numbers them afresh, perhaps from lower down. */
const OFFSET_SECONDS = 2 * DAY_SECONDS;

export interface UpdateRef {
  /** Each bot numbers its own updates. */
  bot: string;
  id: number;
}

export interface Paired {
  chatId: string;
  actor: Actor;
  conversation: string | null;
}

export interface Outcome {
  say?: string;
  /** The conversation that the chat talks to from now on. */
  use?: string;
}

/** What the poller reads and keeps. An update's answer commits together with the offset, so it is given once. */
export class TelegramStore {
  constructor(private readonly app: App) {}

  target(): Promise<Target | null> {
    return this.read((ctx) => ctx.db.direct.one("Target", { address: "telegram" }));
  }

  offset(bot: string): Promise<number | undefined> {
    return this.read(async (ctx) => {
      const last = await readSetting(ctx, "telegram_update");
      return last?.bot === bot && epoch(ctx.now) - last.at < OFFSET_SECONDS ? last.id + 1 : undefined;
    });
  }

  /** The paired person with their current rights, if this is their chat and their Telegram user. */
  paired({ chatId, userId }: Speaker): Promise<Paired | null> {
    return this.read(async ({ db }) => {
      const chat = await db.telegramChat.findFirst({ where: { id: chatId, userId, unpairedAt: null } });
      const person = chat && (await db.person.findFirst({ where: { id: chat.personId, disabledAt: null } }));
      return chat && person && { chatId, actor: personActor(person), conversation: chat.conversationId };
    });
  }

  /** The card that a sent message was about, and the question that it asked, if any. */
  notice(chatId: string, messageId: string): Promise<{ card: string; question: number | null } | null> {
    return this.read(async ({ db }) => {
      const key = { platform: "telegram", chatId, messageId };
      const sent = await db.sentMessage.findUnique({ where: { platform_chatId_messageId: key } });
      if (!sent?.cardId) return null;
      const delivery = await db.delivery.findUnique({ where: { id: sent.deliveryId }, select: { questionId: true } });
      return { card: sent.cardId, question: delivery?.questionId ?? null };
    });
  }

  pass(update: UpdateRef): Promise<void> {
    return this.settle(update, async () => {});
  }

  answer(update: UpdateRef, { chatId, actor }: Paired, { say, use }: Outcome): Promise<void> {
    return this.settle(update, async (ctx) => {
      const still = { id: chatId, personId: actor.personId, unpairedAt: null };
      if ((await ctx.db.telegramChat.count({ where: still })) === 0) return;
      if (use) await ctx.db.telegramChat.update({ where: { id: chatId }, data: { conversationId: use } });
      if (say) await tell(ctx, chatId, actor.personId, say);
    });
  }

  /** Returns what to tell a chat that did not pair. That stays out of the outbox, where a stranger could raise alerts. */
  pair(update: UpdateRef, speaker: Speaker, code: string, welcome: (name: string) => string): Promise<string | null> {
    return this.settle(update, async (ctx) => {
      const redeemed = await redeemCode(ctx, speaker, code);
      if (redeemed === null || typeof redeemed === "string") return redeemed;
      await tell(ctx, speaker.chatId, redeemed.id, welcome(redeemed.name));
      return null;
    });
  }

  async raiseAlert(detail: string): Promise<void> {
    if (await this.alerted()) return;
    await this.write(async (ctx) => {
      const title = "Messages from Telegram are not arriving";
      await openAttention(ctx, ALERT_KEY, { kind: "alert", role: "admin", title, detail, link: NOTIFICATIONS_PATH });
      await appendEvent(ctx, { kind: "polling_failing", payload: { error: detail } });
    });
  }

  async clearAlert(): Promise<void> {
    if (!(await this.alerted())) return;
    await this.write(async (ctx) => {
      await resolveAttention(ctx, ALERT_KEY);
      await appendEvent(ctx, { kind: "polling_recovered" });
    });
  }

  private async alerted(): Promise<boolean> {
    return (await this.read((ctx) => ctx.db.attention.count({ where: { openKey: ALERT_KEY } }))) > 0;
  }

  private settle<Value>(update: UpdateRef, work: (ctx: WriteContext) => Promise<Value>): Promise<Value> {
    return this.write(async (ctx) => {
      await writeSetting(ctx, "telegram_update", { ...update, at: epoch(ctx.now) });
      return work(ctx);
    });
  }

  private read<Value>(work: (ctx: Context) => Promise<Value>): Promise<Value> {
    return inReadTransaction({ app: this.app, actor: SYSTEM }, work);
  }

  private write<Value>(work: (ctx: WriteContext) => Promise<Value>): Promise<Value> {
    return inWriteTransaction({ app: this.app, actor: SYSTEM }, work);
  }
}

function tell(ctx: WriteContext, chatId: string, personId: number | undefined, text: string): Promise<void> {
  return enqueue(ctx, { to: addressOf(chatId), kind: "telegram.reply", title: "", text, boardSlug: null, personId });
}
