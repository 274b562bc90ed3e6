import type { AddressKindName } from "@/lib/model/addresses";
import { messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { type Receipt, type Sender, SendFailure, type Sending } from "@/lib/platform/outbox";
import { publicUrlOf } from "@/lib/platform/system/server-record";
import { fileSender } from "./file";
import { inboxSender } from "./inbox";
import { slackSender } from "./slack";
import { telegramSender } from "./telegram";
import { webhookSender } from "./webhook";

/** Conversations lie in a higher area, so `openApp` adds their sender to these. */
export const SENDERS: Record<Exclude<AddressKindName, "conversation">, Sender> = {
  inbox: inboxSender,
  file: fileSender,
  webhook: webhookSender,
  slack: slackSender,
  telegram: telegramSender,
};

export type Outcome = { receipt?: Receipt; last: boolean } | SendFailure;

/** Sends one of a notice's messages. A failure comes back as a value, with no secret in its words. */
export async function sendPart(request: Omit<Sending, "url">, index: number): Promise<Outcome> {
  const { app, address, target, notice } = request;
  const sender = app.senders[address.kind];
  const url = notice.link?.startsWith("/") ? publicUrlOf(app.home) + notice.link : notice.link;
  const whole = [notice.title, notice.text, url].filter(Boolean).join("\n");
  const parts = sender.split?.(whole) ?? [whole];
  try {
    return { receipt: await sender.send({ ...request, url }, parts[index] ?? ""), last: index + 1 >= parts.length };
  } catch (error) {
    const secret = target?.variable && app.env[target.variable];
    const message = app.redactor.with(secret ? [secret] : []).text(messageOf(error));
    return new SendFailure(clip(message, 500), error instanceof SendFailure ? error.advice : {});
  }
}
