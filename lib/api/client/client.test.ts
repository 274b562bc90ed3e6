import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serveApi } from "@/lib/api/http";
import { FakeClock } from "@/lib/testing/clock";
import { createWorld } from "@/lib/testing/world";
import { followStream, httpClient } from ".";

async function served() {
  const world = createWorld();
  const api = await serveApi(world.app);
  onTestFinished(api.close);
  return { ...world, server: { url: `${api.url}/`, token: world.app.ownerKey } };
}

async function mock(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, token: "t" };
}

test("a refusal keeps its code and details", async () => {
  const { server } = await served();
  await expect(httpClient(server).call("boards.show", { board: "nope" })).rejects.toMatchObject({
    name: "Refusal",
    code: "not_found",
    details: { field: "board" },
  });
});

test("an upload that is refused early reports the refusal, and one that fails to read reports that", async () => {
  const { server, card, show } = await served();
  const client = httpClient(server);
  const upload = Array.from({ length: 300 }, () => Buffer.alloc(65_536));
  await expect(client.call("attachments.add", { id: "t_0", filename: "a" }, { upload })).rejects.toThrow(/no card/);

  const { id } = await card();
  async function* broken() {
    yield Buffer.from("start");
    throw new Error("the disk failed");
  }
  await expect(client.call("attachments.add", { id, filename: "a" }, { upload: broken() })).rejects.toThrow(
    /disk failed/,
  );
  expect((await show(id)).attachments).toEqual([]);
});

test("something that is not Muster, or not an address, is named as such", async () => {
  for (const status of [200, 502]) {
    const server = await mock((_request, response) => response.writeHead(status).end("<html>"));
    await expect(httpClient(server).call("me.show", {})).rejects.toThrow(`as Muster does (HTTP ${status})`);
  }
  const cutOff = await mock((request) => request.destroy());
  await expect(httpClient(cutOff).call("me.show", {})).rejects.toMatchObject({ code: "unavailable" });
  await expect(httpClient({ url: "muster", token: "t" }).call("me.show", {})).rejects.toMatchObject({
    code: "invalid",
  });
});

test("the stream replays from a cursor", async () => {
  const { server, card } = await served();
  const { id } = await card();
  const stream = followStream(server, { cursor: 0, signal: new AbortController().signal });
  expect((await stream.next()).value).toEqual({ event: "open" });
  expect((await stream.next()).value).toMatchObject({ event: "changes", data: { cards: [{ id }] } });
  await stream.return(undefined);
});

test("a lost stream resumes at its cursor, and a refusal ends it", async () => {
  const asked: string[] = [];
  const server = await mock((request, response) => {
    const first = asked.push(request.url) === 1;
    const refused = 'event: refused\ndata: {"code":"unauthenticated","message":"Revoked."}\n\n';
    response.end(first ? 'event: changes\ndata: {"cursor":7}\n\n' : refused);
  });
  const clock = new FakeClock();
  const heard: string[] = [];
  const listen = async () => {
    for await (const { event } of followStream(server, { clock, signal: new AbortController().signal }))
      heard.push(event);
  };
  await Promise.all([expect(listen()).rejects.toThrow("Revoked."), clock.elapse(1)]);
  expect(heard).toEqual(["open", "changes", "open"]);
  expect(asked).toEqual(["/api/v1/events/stream", "/api/v1/events/stream?cursor=7"]);
});

test("a call does not depend on the connection of the one before", async () => {
  const sockets = [];
  const client = httpClient(
    await mock((request, response) => {
      sockets.push(request.socket);
      response.end("[]");
    }),
  );
  await client.call("lanes.list", {});
  sockets[0].destroy();
  expect(await client.call("lanes.list", {})).toEqual([]);
});
