import { describe, expect, test } from "vitest";
import { PEER_QUIET_SECONDS } from "@/lib/model/peers";
import { type Setup, stageCard } from "@/lib/testing/runner/a2a/peer-fleet";
import { type Dialect, type PeerOptions, startPeer } from "@/lib/testing/runner/a2a/sdk-peer";
import { OUTAGE_SECONDS, POLL_SECONDS } from "./exchange";

const TOKEN = "open-sesame-42";
const WITH_TOKEN = { lane: { env: { A2A_TOKEN: TOKEN } } };

async function start(options: PeerOptions = {}, setup: Setup = {}) {
  const peer = await startPeer(options);
  return { peer, stage: await stageCard(peer.url, setup) };
}

describe.each<Dialect>(["1.0", "0.3"])("in v%s", (dialect) => {
  test("a long task outlives its call, and there is one remote task and one result", async () => {
    const { peer, stage } = await start({ dialect });
    await stage.dispatch();
    await stage.stored("working");
    peer.dropConnections();
    for (const shelf of ["A", "B", "C"]) {
      await stage.clock.timerIn(POLL_SECONDS);
      peer.got[0].says("working", `Shelf ${shelf}`);
      stage.clock.advance(1000);
    }
    peer.got[0].says("completed", "Seven");

    const run = await stage.polling(stage.run());
    expect(run).toMatchObject({ outcome: "completed", summary: "Seven" });
    expect(run.log).toMatch(/The stream broke.*working: Shelf B/s);
    expect(peer.got).toHaveLength(1);
    expect((await stage.eventKinds(stage.id)).filter((kind) => kind === "completed")).toHaveLength(1);
  });

  test("a result that is ready during an outage is fetched by the next attempt, and applied once", async () => {
    const { peer, stage } = await start({ dialect, streaming: false }, { card: { max_retries: 3 } });
    await stage.dispatch();
    await stage.stored("working");
    peer.intercept = (request) => request.socket.destroy();
    peer.got[0].says("completed", "Seven");
    await stage.clock.elapse(POLL_SECONDS);
    await stage.clock.timerIn(POLL_SECONDS);
    stage.clock.advance(OUTAGE_SECONDS);
    expect(await stage.run()).toMatchObject({ outcome: "crashed", error: expect.stringContaining("Could not reach") });

    peer.intercept = (_request, _response, next) => next();
    stage.clock.advance(60);
    expect(await stage.run(2)).toMatchObject({ outcome: "completed", summary: "Seven" });
    expect(peer.got).toHaveLength(1);
  });

  test("a peer that accepts and goes quiet fails the run at the deadline, and its task is cancelled", async () => {
    const { peer, stage } = await start({ dialect, streaming: false });
    await stage.dispatch();
    await stage.clock.elapse(POLL_SECONDS);
    await stage.clock.timerIn(POLL_SECONDS);
    stage.clock.advance(PEER_QUIET_SECONDS);
    expect(await stage.run()).toMatchObject({ outcome: "stale", error: expect.stringContaining("went quiet") });
    expect(await stage.status(stage.id)).toBe("blocked");
    expect(peer.cancelled).toHaveLength(1);
  });

  test("a peer that forgets its task fails the run, and the next attempt starts anew", async () => {
    const { peer, stage } = await start({ dialect, streaming: false }, { card: { max_retries: 3 } });
    await stage.dispatch();
    await stage.stored("working");
    peer.intercept = (request, _response, next) => {
      if (request.body?.params.id) request.body.params.id = "forgotten";
      next();
    };
    expect((await stage.polling(stage.run())).error).toContain("no longer knows it");
    stage.clock.advance(60);
    expect((await peer.nth(2)).ids.taskId).not.toBe(peer.got[0].ids.taskId);
  });

  test.each(["failed", "rejected"])("a task that ends as %s fails the run with the peer's words", async (state) => {
    const { peer, stage } = await start({ dialect });
    await stage.dispatch();
    (await peer.nth(1)).says(state, "No such shelf");
    expect((await stage.run()).error).toBe(`The peer's task ended as ${state}: No such shelf`);
  });
});

test("a lane's own longest silence holds for a stream that stays open", async () => {
  const { peer, stage } = await start({}, { lane: { stall_seconds: 100 } });
  await stage.dispatch();
  await stage.stored("working");
  const run = stage.run();
  // The peer's first events may still be on their way, and each is a sign of life.
  while (peer.cancelled.length === 0) {
    await Promise.race([stage.clock.timerIn(45), run]);
    stage.clock.advance(45);
  }
  expect(await run).toMatchObject({ outcome: "stale", error: "The peer went quiet: nothing has changed for 100 s" });
  expect((await stage.show(stage.id)).why.reason).toMatch(/100 s\.\s+Gave up after/);
});

test.each([
  ["1.0", 1],
  ["0.3", 2],
])(
  "when the answer to a message is lost, a v%s peer gets it %i times, and a second time only if a person says so",
  async (dialect, times) => {
    const { peer, stage } = await start({ dialect, streaming: false }, { card: { max_retries: 3 } });
    peer.intercept = (request, response, next) => {
      if (request.method === "POST") response.json = () => request.socket.destroy();
      next();
    };
    await stage.dispatch();
    expect((await stage.run()).outcome).toBe("crashed");
    peer.intercept = (_request, _response, next) => next();
    stage.clock.advance(60);
    if (times === 2) {
      await stage.released(stage.id, 2);
      expect((await stage.show(stage.id)).task).toMatchObject({ status: "blocked" });
      expect(peer.got).toHaveLength(1);
      await stage.owner.call("cards.unblock", { id: stage.id });
    }
    await stage.stored("working", times + 1);
    expect(peer.got.map(({ ids }) => ids.messageId)).toEqual(Array(times).fill(peer.got[0].ids.messageId));
  },
);

test("a conversation's message that may have arrived is not sent again after a restart", async () => {
  const { peer, stage } = await start({ dialect: "0.3", streaming: false }, { card: { assignee: undefined } });
  const { id: conversation } = await stage.owner.call("conversations.create", { board: "default", lane: "peer" });
  peer.intercept = (request, response, next) => {
    if (request.method === "POST") response.json = () => response;
    next();
  };
  const first = await stage.dispatch();
  await stage.owner.call("conversations.send", { conversation, text: "Order ten bolts" });
  await peer.nth(1);
  await first.stop();

  await stage.dispatch();
  await stage.until(async () => {
    const { messages } = await stage.owner.call("conversations.messages", { conversation });
    return messages.some(({ text }) => text.includes("Look there before you send it again"));
  });
  expect(peer.got).toHaveLength(1);
});

test("a result that a later run handed off is not taken up again when the card comes back", async () => {
  const { peer, stage } = await start();
  const first = await stage.dispatch();
  await stage.stored("working");
  await first.stop();
  peer.got[0].says("completed", "Seven");
  await stage.owner.call("cards.requestReview", { id: stage.id, summary: "Seven" });
  const reviewer = await stage.person("reviewer", "reviewer");
  await reviewer.call("cards.requestChanges", { id: stage.id, reason: "Count again" });
  await stage.dispatch();
  expect((await peer.nth(2)).text).toContain("Count again");
});

const card = (version: string) => ({
  name: "Odd",
  supportedInterfaces: [{ url: "/a2a", protocolBinding: "JSONRPC", protocolVersion: version }],
});
const onGet = (answer) => (request, response, next) => (request.method === "GET" ? answer(response) : next());
const onPost = (answer) => (request, response, next) =>
  request.method === "POST" ? answer(response, request) : next();

test.each([
  ["a web page", onGet((response) => response.send("<p>Hello</p>")), /speaks neither.*it is not JSON/],
  ["no card", onGet((response) => response.sendStatus(404)), /speaks neither.*it answered 404/],
  ["other JSON", onGet((response) => response.json([1])), /speaks neither/],
  ["a later version", onGet((response) => response.json(card("2.0"))), /speaks neither.*offers v2.0 over JSONRPC/],
  ["a card for the other dialect", onGet((response) => response.json(card("1.0"))), /does not speak the A2A v1.0/],
  ["a redirect", onGet((response) => response.redirect("/new")), /a redirect to \/new/],
  [
    "an empty result",
    onPost((response, { body }) => response.json({ jsonrpc: "2.0", id: body.id, result: {} })),
    /no use/,
  ],
  ["a refusal of the size", onPost((response) => response.sendStatus(413)), /answered 413.*too large/],
])("%s is a failure that names its cause", async (_name, intercept, cause) => {
  const { peer, stage } = await start({ dialect: "0.3", streaming: false });
  peer.intercept = intercept;
  await stage.dispatch();
  expect((await stage.run()).error).toMatch(cause);
  expect(await stage.status(stage.id)).toBe("blocked");
});

test.each<[Dialect, string]>([
  ["1.0", "stream"],
  ["0.3", "stream"],
  ["1.0", "body"],
  ["0.3", "body"],
])("a v%s peer's refusal in a %s is given in its own words, and the retry is a new message", async (dialect, form) => {
  const { peer, stage } = await start({ dialect }, { card: { max_retries: 3 } });
  peer.intercept = onPost((response, { body }) => {
    const refusal = { jsonrpc: "2.0", id: body.id, error: { code: -32602, message: "No such lane" } };
    if (form === "body") response.json(refusal);
    else response.type("text/event-stream").send(`data: ${JSON.stringify(refusal)}\n\n`);
  });
  await stage.dispatch();
  expect(await stage.run()).toMatchObject({ outcome: "crashed", error: "The peer refused the message: No such lane" });
  peer.intercept = (_request, _response, next) => next();
  stage.clock.advance(60);
  (await peer.nth(1)).says("completed", "Seven");
  expect((await stage.run(2)).log).not.toContain("sent again");
});

test("a peer that never sends its agent card fails the run in half a minute", async () => {
  const { peer, stage } = await start();
  peer.intercept = () => {};
  await stage.dispatch();
  await peer.until(() => peer.requests.length);
  stage.clock.advance(30);
  expect((await stage.run()).error).toContain("no answer within 30 s");
});

test.each([
  [401, "unauthorized"],
  [429, "rate_limited"],
])("a %i pauses the lane, and the card waits", async (status, outcome) => {
  const { peer, stage } = await start();
  peer.intercept = onPost((response) => response.sendStatus(status));
  await stage.dispatch();
  expect((await stage.run()).outcome).toBe(outcome);
  expect(await stage.status(stage.id)).toBe("ready");
  expect((await stage.owner.call("fleet.status", {})).lanes[0].pause).toBeTruthy();
  const { how } = await stage.owner.call("cards.why", { id: stage.id });
  expect(how.includes("muster lanes set peer --env A2A_TOKEN=")).toBe(status === 401);
});

test("no other origin is sent anything, whether an agent card or an artifact names it", async () => {
  const other = await startPeer();
  const { peer, stage } = await start({ token: TOKEN, endpoint: `${other.url}/a2a` }, WITH_TOKEN);
  peer.app.get("/files/own.txt", (_request, response) => response.send("Own"));
  peer.app.get("/files/moved.txt", (_request, response) => response.redirect(`${other.url}/moved.txt`));
  await stage.dispatch();
  const task = await peer.nth(1);
  task.gives("own", { url: `${peer.url}/files/own.txt`, filename: "../../own.txt" });
  task.gives("moved.txt", { url: `${peer.url}/files/moved.txt` });
  task.gives("other.txt", { url: `${other.url}/other.txt` });
  task.says("completed", "Three files");

  const run = await stage.run();
  expect(run.outcome).toBe("review_requested");
  expect(run.summary).toMatch(/moved.txt was not kept.*other.txt was not kept/s);
  expect(run.log).toContain(`Its agent card names ${other.url}`);
  expect(await stage.attachments()).toEqual({ "own.txt": Buffer.from("Own") });
  expect(other.requests).toEqual([]);
});

test("a lane's token is never shown, and does not follow its URL to another origin", async () => {
  const { peer, stage } = await start({}, WITH_TOKEN);
  const update = (settings) => stage.owner.call("lanes.update", { name: "peer", ...settings });
  expect(JSON.stringify(await update({ url: `${peer.url}/v2` }))).not.toContain(TOKEN);
  await expect(update({ url: "https://other.example" })).rejects.toThrow(/A2A_TOKEN was given for/);
  await update({ url: "https://other.example", env: { A2A_TOKEN: "another-token" } });
  await update({ url: peer.url, env: { A2A_TOKEN: null }, pass_env: ["LAB_A2A_TOKEN"] });
  // A form sends every setting, changed or not.
  await expect(update({ url: "https://other.example", pass_env: ["LAB_A2A_TOKEN"] })).rejects.toThrow(/was given for/);
});

test("the fleet probe reports a peer only when its state changes", async () => {
  const { peer, stage } = await start(
    { dialect: "0.3", token: TOKEN },
    { ...WITH_TOKEN, card: { assignee: undefined } },
  );
  await stage.app.database.write((db) =>
    db.lane.create({ data: { name: "afar", kind: "a2a", config: "{}", remote: true, createdAt: new Date() } }),
  );
  let previous: object | undefined;
  const news = async () => {
    const { text, readings } = await stage.owner.call("reports.probe", { board: "default", previous });
    previous = readings;
    return text.split("\n").filter((line) => line.includes("Peer "));
  };
  expect(await news()).toEqual([]);
  expect(await news()).toEqual([]);
  await stage.owner.call("lanes.update", { name: "peer", env: { A2A_TOKEN: "wrong-token" } });
  expect(await news()).toEqual([expect.stringContaining("Peer peer: unauthorized (was up, on A2A v0.3)")]);
  expect(await news()).toEqual([]);
  await stage.owner.call("lanes.update", { name: "peer", ...WITH_TOKEN.lane });
  peer.intercept = onGet((response) => response.json(card("1.0")));
  expect(await news()).toEqual([expect.stringContaining("incompatible (was unauthorized)")]);
  peer.stop();
  expect(await news()).toEqual([expect.stringContaining("unreachable (was incompatible)")]);
});
