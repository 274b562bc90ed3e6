import type { TaskContext } from "@/lib/core";
import type { Delivery, Target } from "@/lib/db";
import type { Answer } from "@/lib/fetching";
import type { Address } from "@/lib/model/addresses";
import { firstLine } from "@/lib/model/format";

export type Notice = Pick<
  Delivery,
  "messageId" | "kind" | "title" | "text" | "link" | "boardSlug" | "cardId" | "personId" | "failure" | "createdAt"
>;

export interface Sending extends TaskContext {
  address: Address;
  target: Target | null;
  notice: Notice;
  /** The notice's link, as a whole URL. */
  url: string | null;
  signal?: AbortSignal;
}

/** How the chat knows a message that it took. */
export interface Receipt {
  chatId: string;
  messageId: string;
}

export interface Sender {
  /** The messages that the notice takes, where the service limits their length. */
  split?(whole: string): string[];
  /** The least time between two messages to one chat. */
  gapSeconds?(address: Address): number;
  /** Resolves only once the receiver has taken it. Any error but a permanent `SendFailure` is tried again. */
  send(sending: Sending, part: string): Promise<Receipt | undefined>;
}

export class SendFailure extends Error {
  constructor(
    message: string,
    readonly advice: { permanent?: boolean; retryAfterSeconds?: number } = {},
  ) {
    super(message);
  }
}

export function failureOf(who: string, answer: Answer, now: Date, permanent: boolean): SendFailure {
  const said = answer.text.trimStart().startsWith("<") ? "" : firstLine(answer.text, 120);
  const retryAfterSeconds = retryAfter(answer, now);
  return new SendFailure(`${who} answered ${answer.status}${said && `: ${said}`}`, { permanent, retryAfterSeconds });
}

/** The header holds seconds or a date. */
export function retryAfter({ headers }: Answer, now: Date): number | undefined {
  const value = headers["retry-after"] ?? "";
  const seconds = /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - now.getTime()) / 1000;
  return seconds > 0 ? seconds : undefined;
}

/** A variable that is missing is worth waiting for: a restart may bring it. */
export function secretOf({ app, target }: Pick<Sending, "app" | "target">): string {
  const value = target?.variable ? app.env[target.variable] : target?.secret;
  if (!value) throw new SendFailure(`${target?.variable} is not set in the server's environment.`);
  return value;
}
