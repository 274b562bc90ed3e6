import { EventSourceParserStream } from "eventsource-parser/stream";
import { expect, test } from "vitest";
import { loadCards } from "@/lib/testing/bulk";
import { servedWorld } from "@/lib/testing/served";
import { closeStreams } from "./open-streams";

function follow(response: Response) {
  const body = response.body as ReadableStream<BufferSource>;
  const reader = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  return {
    async next() {
      const { value } = await reader.read();
      return value && { ...value, data: JSON.parse(value.data) };
    },
    close: () => reader.cancel(),
  };
}

test("a stream sends what happens after it opens, and a reconnect resumes without a gap", async () => {
  const world = await servedWorld();
  await world.card({ title: "Before" });
  const first = follow(await world.send("GET /events/stream"));
  await world.card({ title: "Live" });
  const live = await first.next();
  expect(live).toMatchObject({
    event: "changes",
    data: { cards: [{ title: "Live" }], counts: { default: { ready: 2 } } },
  });
  await first.close();
  const missed = await loadCards(world, 1100, "writer");

  const headers = { authorization: `Bearer ${world.app.ownerKey}`, "last-event-id": String(live?.id) };
  const second = follow(await world.send("GET /events/stream?cursor=0", undefined, headers));

  const pages = [await second.next(), await second.next(), await second.next()];
  expect(pages.flatMap((page) => page?.data.events).map((event) => event.task_id)).toEqual(missed);
  closeStreams();
  expect(await second.next()).toBeUndefined();
});

test("a stream keeps to its token's board, and ends when the token is revoked", async () => {
  const world = await servedWorld();
  await world.owner.call("boards.create", { slug: "other" });
  await world.person("mem", "member");
  const { id, token } = await world.owner.call("tokens.create", { person: "mem", board: "default" });
  const stream = follow(await world.send("GET /events/stream", undefined, { authorization: `Bearer ${token}` }));

  await world.card({ board: "other" });
  await world.card({ title: "Seen" });
  expect((await stream.next())?.data.cards).toMatchObject([{ title: "Seen" }]);
  await world.owner.call("tokens.revoke", { token_id: id });
  await world.card({ title: "Unseen" });

  expect(await stream.next()).toMatchObject({ event: "refused", data: { code: "unauthenticated" } });
  expect(await stream.next()).toBeUndefined();
});

test("a live run's activity arrives, and a bad cursor is refused before the stream opens", async () => {
  const world = await servedWorld();
  const { id } = await world.card();
  await (await world.claim(id)).call("cards.heartbeat", { id, note: "Reading" });

  const stream = follow(await world.send("GET /events/stream?board=default"));

  expect(await stream.next()).toMatchObject({ event: "activity", data: [{ task_id: id, line: "Reading" }] });
  expect((await world.send("GET /events/stream?cursor=soon")).status).toBe(400);
});

test("streams that are open together each hear only what their own token may", async () => {
  const world = await servedWorld();
  await world.owner.call("boards.create", { slug: "other" });
  await world.person("mem", "member");
  const open = async (board: string) => {
    const { token } = await world.owner.call("tokens.create", { person: "mem", board });
    return () => world.send("GET /events/stream", undefined, { authorization: `Bearer ${token}` }).then(follow);
  };
  const openers = [await open("default"), await open("other"), await open("default")];
  const streams = await Promise.all(openers.map((opener) => opener()));

  await world.card({ title: "There", board: "other" });
  await world.card({ title: "Here" });

  const heard = await Promise.all(streams.map(async (stream) => (await stream.next())?.data.cards));
  expect(heard).toMatchObject([[{ title: "Here" }], [{ title: "There" }], [{ title: "Here" }]]);
});

test("a stream that has just heard of no activity hears of a run that starts", async () => {
  const world = await servedWorld();
  const stream = follow(await world.send("GET /events/stream"));
  const { id } = await world.card();
  await stream.next();

  await world.claim(id);

  expect([await stream.next(), await stream.next()]).toContainEqual(
    expect.objectContaining({ event: "activity", data: [expect.objectContaining({ task_id: id })] }),
  );
});
