import { z } from "zod";
import { chatOf } from "@/lib/model/addresses";
import { retryAfter } from "@/lib/model/backoff";
import { postUntrusted } from "@/lib/platform/net";
import { type Receipt, type Sender, SendFailure, type Sending } from "@/lib/platform/outbox";
import { failureOf, secretOf } from "./sender";
import { splitText } from "./split";

const API = "https://slack.com/api";
const MESSAGE_CHARACTERS = 4000;
const PASSING = /^(rate_?limited|internal_error|fatal_error|service_unavailable|request_timeout|team_added_to_org)$/;
/** With these, and with `<` escaped, no text can become markup, a mention or a preview. */
const PLAIN = { mrkdwn: false, link_names: false, unfurl_links: false, unfurl_media: false };

const posted = z.union([
  z.object({ ok: z.literal(true), channel: z.string(), ts: z.string() }),
  z.object({ ok: z.literal(false), error: z.string() }),
]);

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export const slackSender: Sender = {
  split: (whole) => splitText(whole, MESSAGE_CHARACTERS, (piece) => escaped(piece).length),
  gapSeconds: () => 1,
  send: (sending, part) => (sending.address.target === "slack" ? asBot : toWebhook)(sending, escaped(part)),
};

async function toWebhook(sending: Sending, text: string): Promise<undefined> {
  const body = JSON.stringify({ text, ...PLAIN });
  const answer = await postUntrusted(sending, secretOf(sending), { body, signal: sending.signal });
  if (answer.status === 200) return;
  throw failureOf("Slack", answer, sending.app.clock.now(), [400, 403, 404, 410].includes(answer.status));
}

async function asBot(sending: Sending, text: string): Promise<Receipt> {
  const { app, address, target, signal } = sending;
  const { chat, thread } = chatOf(address.rest);
  const answer = await postUntrusted(sending, `${target?.location ?? API}/chat.postMessage`, {
    headers: { authorization: `Bearer ${secretOf(sending)}` },
    body: JSON.stringify({ channel: chat, thread_ts: thread, text, ...PLAIN }),
    signal,
  });
  if (answer.status !== 200) throw failureOf("Slack", answer, app.clock.now(), false);
  // Slack refuses with a 200 too.
  const result = await new Response(answer.text)
    .json()
    .then(posted.parse)
    .catch(() => null);
  if (!result) throw failureOf("Slack", answer, app.clock.now(), false);
  if (result.ok) return { chatId: result.channel, messageId: result.ts };
  throw new SendFailure(`Slack refused it: ${result.error}`, {
    permanent: !PASSING.test(result.error),
    retryAfterSeconds: retryAfter(answer.headers["retry-after"], app.clock.now()),
  });
}
