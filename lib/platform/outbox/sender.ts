import type { Address } from "@/lib/model/addresses";
import type { TaskContext } from "@/lib/platform/context";
import type { Delivery, Target } from "@/lib/platform/db";

type Notice = Pick<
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

/** The chat's own reference to a message that it accepted. */
export interface Receipt {
  chatId: string;
  messageId: string;
}

export interface Sender {
  /** Splits a notice into several messages, for a service that limits their length. */
  split?(whole: string): string[];
  /** The least time between two messages to one chat. */
  gapSeconds?(address: Address): number;
  /**
   * Resolves only once the receiver has accepted the part. Any error but a permanent `SendFailure` leads to another
   * try.
   */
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
