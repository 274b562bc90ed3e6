import { Webhook } from "standardwebhooks";
import { epoch } from "@/lib/model/time";
import { postUntrusted } from "@/lib/platform/net";
import type { Sender } from "@/lib/platform/outbox";
import { failureOf, secretOf } from "./sender";

/** The receiver has gone for good, or has turned down this very message. Anything else may pass. */
const FINAL = [400, 410, 413, 415, 422];

/** Signed as Standard Webhooks describes: the id stays the same over retries, and the timestamp is the try's. */
export const webhookSender: Sender = {
  async send(sending) {
    const { app, target, notice, url, signal } = sending;
    const { messageId, title, text, failure } = notice;
    const body = JSON.stringify({
      type: notice.kind,
      timestamp: notice.createdAt.toISOString(),
      data: { title, text, url, board: notice.boardSlug, task_id: notice.cardId, failure },
    });
    const now = app.clock.now();
    const secret = secretOf(sending);
    const signer = secret.startsWith("whsec_")
      ? new Webhook(secret)
      : new Webhook(Buffer.from(secret), { format: "raw" });
    const headers = {
      "webhook-id": messageId,
      "webhook-timestamp": String(epoch(now)),
      "webhook-signature": signer.sign(messageId, now, body),
    };
    const answer = await postUntrusted(sending, target?.location ?? "", { headers, body, signal });
    if (answer.status >= 200 && answer.status < 300) return undefined;
    throw failureOf("The webhook", answer, now, FINAL.includes(answer.status));
  },
};
