import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: string;
}

export interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** A webhook receiver on loopback. Allow its `host` under Network, and close it. */
export async function startReceiver(
  answer: (request: Received, count: number) => Reply | Promise<Reply> = () => ({ status: 204 }),
) {
  const requests: Received[] = [];
  const accepted: Received[] = [];
  /** `intercept` answers in the stand-in's place whenever it returns a reply. */
  const state = { intercept: (): Reply | undefined | Promise<Reply> => undefined };
  const server = createServer(async (incoming, response) => {
    const headers = incoming.headers as Record<string, string>;
    const request = { path: incoming.url ?? "", headers, body: await readText(incoming) };
    requests.push(request);
    const intercepted = await state.intercept();
    const reply = intercepted ?? (await answer(request, requests.length));
    if (!intercepted && reply.status < 300) accepted.push(request);
    response.writeHead(reply.status, reply.headers).end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  async function close() {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }
  const messages = () => accepted.map(({ body }) => JSON.parse(body));
  return { host, url: `http://${host}`, requests, messages, state, close };
}

/** Serves chat.postMessage, and an incoming webhook at any other path. */
export function startSlack() {
  return startReceiver(({ path, body }, count) => ({
    status: 200,
    body: path === "/chat.postMessage" ? { ok: true, channel: JSON.parse(body).channel, ts: `1.${count}` } : "ok",
  }));
}

interface Sent {
  message_id: number;
  chat: { id: number };
  text: string;
}

const telegramError = (status: number, description: string): Reply => ({
  status,
  body: { ok: false, error_code: status, description },
});

/** Serves sendMessage and getUpdates. As with Telegram, an offset confirms what is before it, and a new poll ends the last. */
export async function startTelegram() {
  const changes = new EventEmitter();
  const sent: Sent[] = [];
  const polls: { token: string; offset?: number }[] = [];
  /** `refuse` is the status that polls get, while it is set. */
  const bot = { nextId: 100, refuse: 0, updates: [] as { update_id: number; message: object }[] };
  let held: ((reply: Reply) => void) | undefined;
  const ok = (result: unknown): Reply => ({ status: 200, body: { ok: true, result } });
  const conflict = telegramError(409, "Conflict: terminated by other getUpdates request");
  const release = (reply: Reply) => {
    held?.(reply);
    held = undefined;
  };

  function getUpdates(token: string, { offset, limit = 100, timeout = 0 }: Record<string, number | undefined>) {
    polls.push({ token, offset });
    if (bot.refuse) return telegramError(bot.refuse, "Refused");
    release(conflict);
    bot.updates = bot.updates.filter(({ update_id }) => update_id >= (offset ?? 0));
    if (bot.updates.length > 0 || timeout === 0) return ok(bot.updates.slice(0, limit));
    return new Promise<Reply>((resolve) => {
      held = resolve;
    });
  }

  const receiver = await startReceiver(({ path, body }, count) => {
    queueMicrotask(() => changes.emit("change"));
    const [, token = "", method] = /^\/bot(.*)\/(\w+)$/.exec(path) ?? [];
    if (method === "getUpdates") return getUpdates(token, JSON.parse(body));
    const { chat_id, text } = JSON.parse(body);
    if (text.length > 4096) return telegramError(400, "Bad Request: message is too long");
    sent.push({ message_id: count, chat: { id: Number(chat_id) }, text });
    return ok(sent.at(-1));
  });

  async function until<Value>(probe: () => Value) {
    while (!probe()) await once(changes, "change");
    return probe() as NonNullable<Value>;
  }

  return {
    ...{ ...receiver, sent, polls, bot, until },
    /** A user writes to the bot. Returns the update's id. */
    write(id: number, text: string | undefined, more: object = {}) {
      const from = { id, is_bot: false, first_name: `User ${id}` };
      const update_id = bot.nextId++;
      bot.updates.push({
        update_id,
        message: { message_id: update_id, chat: { id, type: "private" }, from, text, ...more },
      });
      release(ok(bot.updates));
      return update_id;
    },
    /** Waits until a poll has confirmed the update. */
    confirmed: (id: number) => until(() => polls.at(-1)?.offset === id + 1),
    /** Ends the open poll, as its time running out does. */
    expirePoll: () => release(ok([])),
  };
}
