import { once } from "node:events";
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
export async function startReceiver(answer: (request: Received, count: number) => Reply = () => ({ status: 204 })) {
  const requests: Received[] = [];
  const accepted: Received[] = [];
  /** `intercept` answers in the stand-in's place whenever it returns a reply. */
  const state = { intercept: (): Reply | undefined | Promise<Reply> => undefined };
  const server = createServer(async (incoming, response) => {
    const headers = incoming.headers as Record<string, string>;
    const request = { path: incoming.url ?? "", headers, body: await readText(incoming) };
    requests.push(request);
    const intercepted = await state.intercept();
    const reply = intercepted ?? answer(request, requests.length);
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

export function startTelegram() {
  return startReceiver(({ body }, count) => {
    const { chat_id, text } = JSON.parse(body);
    return text.length > 4096
      ? { status: 400, body: { ok: false, error_code: 400, description: "Bad Request: message is too long" } }
      : { status: 200, body: { ok: true, result: { message_id: count, chat: { id: Number(chat_id) }, text } } };
  });
}
