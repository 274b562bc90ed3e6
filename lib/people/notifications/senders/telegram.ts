import { Api, GrammyError, HttpError } from "grammy";
import type { MessageEntity } from "grammy/types";
import { chatOf } from "@/lib/model/addresses";
import { postUntrusted } from "@/lib/platform/net";
import { type Sender, SendFailure, type Sending } from "@/lib/platform/outbox";
import { secretOf } from "./sender";
import { splitText } from "./split";

const MESSAGE_CHARACTERS = 4096;
/** Room for a batch of updates, each of which may quote another message. */
const ANSWER_BYTES = 8 * 1024 * 1024;
const MOST_ENTITIES = 100;
/** What Telegram would make a mention or a command of, even in plain text. */
const LIVE_WORD = /(?<![\p{L}\p{N}_])@\w+|(?<![\p{L}\p{N}_/<>])\/\w+(?:@\w+)?/gu;
const URL_IN_TEXT = /https?:\/\/\S+/g;

/** Telegram looks for nothing inside code, so this silences a word without changing it. */
function silencers(text: string): MessageEntity[] {
  const words = [...text.replace(URL_IN_TEXT, (url) => "x".repeat(url.length)).matchAll(LIVE_WORD)];
  if (words.length > MOST_ENTITIES) return [{ type: "pre", offset: 0, length: text.length }];
  return words.map((word) => ({ type: "code", offset: word.index, length: word[0].length }));
}

/** The bot's API, reached under the same address rules as anything else. */
export function telegramApi(caller: Pick<Sending, "app" | "actor" | "target" | "signal">): Api {
  const { target, signal } = caller;
  const post = async (url: unknown, init?: { body?: unknown }): Promise<Response> => {
    const answer = await postUntrusted(caller, String(url), {
      body: String(init?.body),
      signal,
      answerBytes: ANSWER_BYTES,
    });
    if (!answer.text.trimStart().startsWith("{")) throw new SendFailure(`Telegram answered ${answer.status}`);
    return new Response(answer.text);
  };
  return new Api(secretOf(caller), { ...(target?.location && { apiRoot: target.location }), fetch: post as never });
}

export const telegramSender: Sender = {
  split: (whole) => splitText(whole, MESSAGE_CHARACTERS),
  // One a second in a private chat, whose id is positive; twenty a minute in a group.
  gapSeconds: ({ rest }) => (/^\d/.test(rest) ? 1 : 3),
  async send(sending, text) {
    const api = telegramApi(sending);
    const { chat, thread } = chatOf(sending.address.rest);
    try {
      const message = await api.sendMessage(chat, text, {
        message_thread_id: thread ? Number(thread) : undefined,
        entities: silencers(text),
        link_preview_options: { is_disabled: true },
      });
      return { chatId: String(message.chat.id), messageId: String(message.message_id) };
    } catch (error) {
      if (!(error instanceof GrammyError)) throw error instanceof HttpError ? error.error : error;
      const { retry_after, migrate_to_chat_id: moved } = error.parameters;
      throw new SendFailure(`Telegram refused it: ${error.description}${moved ? `. Use telegram:${moved}` : ""}`, {
        permanent: error.error_code < 500 && error.error_code !== 429,
        retryAfterSeconds: retry_after,
      });
    }
  },
};
