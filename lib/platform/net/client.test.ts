import { getEventListeners, once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "@/lib/testing/receivers";
import { fetchTrusted, followRedirects, send } from "./client";

async function receiver(...answer: Parameters<typeof startReceiver>) {
  const started = await startReceiver(...answer);
  onTestFinished(started.close);
  return started;
}

/** A server that speaks no protocol, unless the test writes to its socket. */
async function rawServer(onConnection: (socket: Socket) => void) {
  const server = createServer(onConnection);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("a private host is reached only if it is allowed, whether by its address or by a name", async () => {
  const { url, host, requests } = await receiver();
  const named = new URL(url.replace("127.0.0.1", "localhost"));
  for (const one of [new URL(url), named]) await expect(send(one, [], {})).rejects.toMatchObject({ code: "forbidden" });
  expect(requests).toEqual([]);
  expect((await send(named, [host], {})).status).toBe(204);
});

test("a URL's password is sent to its own origin, and does not follow a redirect to another", async () => {
  const other = await receiver();
  const first = await receiver(() => ({ status: 302, headers: { location: other.url } }));
  await followRedirects(`http://ada:p%40ss@${first.host}/`, (url) => send(url, "anywhere", {}));
  expect(first.requests[0]?.headers.authorization).toBe(`Basic ${btoa("ada:p@ss")}`);
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("an SDK's fetch follows no redirect, and takes an answer without a body", async () => {
  const other = await receiver();
  const first = await receiver(() => ({ status: 307, headers: { location: other.url } }));
  expect((await fetchTrusted(first.url)).status).toBe(307);
  expect(other.requests).toEqual([]);
  expect((await fetchTrusted(other.url)).status).toBe(204);
});

test("the signal ends a connection that is still being made", async () => {
  const stop = new AbortController();
  let closed: Promise<unknown> | undefined;
  const host = await rawServer((socket) => {
    closed = new Promise((resolve) =>
      socket
        .on("error", () => {})
        .on("close", resolve)
        .resume(),
    );
    stop.abort();
  });
  await expect(send(new URL(`https://${host}`), "anywhere", { signal: stop.signal })).rejects.toThrow(/aborted/);
  await closed;
});

test("a request that has ended leaves no listener on its signal", async () => {
  const { url } = await receiver(() => ({ status: 200, body: "fine" }));
  const { signal } = new AbortController();
  const { body } = await send(new URL(url), "anywhere", { signal });
  await text(body);
  await expect.poll(() => getEventListeners(signal, "abort"), { timeout: 60_000 }).toEqual([]);
});

test("a header that comes twice counts once, and a body that breaks off is an error", async () => {
  const answer = "HTTP/1.1 200 OK\r\ncontent-type: a/b\r\ncontent-type: c/d\r\ncontent-length: 9\r\n\r\nhalf";
  const host = await rawServer((socket) => socket.once("data", () => socket.end(answer)));
  const { headers, body } = await send(new URL(`http://${host}`), "anywhere", {});
  expect(headers["content-type"]).toBe("a/b");
  await expect(text(body)).rejects.toThrow();
});

test("a slow reader gets the whole body from a server that closes without saying that it will", async () => {
  // The last byte fills the body's buffer, so the server closes its side before anything is read.
  const sent = "a".repeat(64 * 1024);
  let closed: Promise<unknown> | undefined;
  const host = await rawServer((socket) => {
    closed = once(socket, "finish");
    socket.once("data", () => socket.end(`HTTP/1.1 200 OK\r\ncontent-length: ${sent.length}\r\n\r\n${sent}`));
  });
  const { body } = await send(new URL(`http://${host}`), "anywhere", {});
  await closed;
  expect((await text(body)).length).toBe(sent.length);
});

test.each([
  ["a 100 Continue that nobody asked for", "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n"],
  ["a length for a body that it does not have", "HTTP/1.1 204 No Content\r\ncontent-length: 2\r\n\r\n"],
])("a receiver that answers with %s has still taken the message", async (_, answer) => {
  const host = await rawServer((socket) => socket.once("data", () => socket.end(answer)));
  const { status, body } = await send(new URL(`http://${host}`), "anywhere", { method: "POST", body: "{}" });
  expect([status, await text(body)]).toEqual([204, ""]);
});
