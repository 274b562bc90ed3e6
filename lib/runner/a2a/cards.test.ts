import { describe, expect, test } from "vitest";
import { stageCard } from "@/lib/testing/runner/a2a/peer-fleet";
import { type PeerOptions, startPeer } from "@/lib/testing/runner/a2a/sdk-peer";
import { createJudgedFleet } from "@/lib/testing/workers/judged";
import { scheduler } from "@/workers/ticks";
import { startTicks } from "@/workers/worker-loop";

const PICTURE = Buffer.from([0x89, 0x50, 0, 0xff, 0xfe]);

describe.each<PeerOptions>([
  { dialect: "1.0", streaming: true },
  { dialect: "1.0", streaming: false },
  { dialect: "1.0", rest: true },
  { dialect: "0.3", streaming: true },
  { dialect: "0.3", streaming: false },
  { dialect: "0.3", rest: true },
])("a peer with %j", (options) => {
  test("gets the card and its files, asks, hears the answer on the same task, and its artifacts are attached", async () => {
    const peer = await startPeer({ ...options, token: "open-sesame-42" });
    const stage = await stageCard(peer.url, {
      lane: { env: { A2A_TOKEN: "open-sesame-42" } },
      card: { body: "Shelf «B» only", gates: ["grep -q 'bolts,7' stock.csv"] },
    });
    await stage.attach("shelf.png", PICTURE);
    await stage.dispatch();

    const first = await peer.nth(1);
    expect(first.text).toMatch(/Count the stock.*Shelf «B» only/s);
    expect(first.text).not.toContain(stage.env.MUSTER_HOME);
    // The v0.3 SDK has no name for a file in HTTP+JSON.
    const isNamed = !(options.dialect === "0.3" && options.rest);
    expect(first.files).toEqual({ [isNamed ? "shelf.png" : ""]: PICTURE });
    first.gives("stock.csv", { text: "item,count\n" });
    first.gives("stock.csv", { text: "bolts,7\n" }, true);
    first.says("input-required", "Which year?");
    expect((await stage.polling(stage.run())).log).toContain(`speaks A2A v${options.dialect}`);
    expect((await stage.show(stage.id)).task).toMatchObject({
      status: "blocked",
      hold: { kind: "needs_input", reason: "The peer asks: Which year?" },
    });

    await stage.owner.call("cards.unblock", { id: stage.id, reason: "2029" });
    const second = await peer.nth(2);
    expect(second).toMatchObject({ text: "2029", ids: { taskId: first.ids.taskId } });
    second.gives(isNamed ? "picture" : "count", {
      raw: PICTURE.toString("base64"),
      filename: "count.png",
      mediaType: "image/png",
    });
    second.gives("totals", { data: { bolts: 7 } });
    second.says("completed", "Seven bolts, by open-sesame-42.");

    const run = await stage.polling(stage.run(2));
    expect(run).toMatchObject({ outcome: "completed", summary: "Seven bolts, by [redacted]." });
    expect(run.log).not.toContain("open-sesame-42");
    const files = await stage.attachments();
    expect(files).toMatchObject({ "count.png": PICTURE, "stock.csv": Buffer.from("item,count\nbolts,7\n") });
    expect(JSON.parse(String(files["totals.json"]))).toEqual({ bolts: 7 });
  });

  test("is told when the card is cancelled", async () => {
    const peer = await startPeer(options);
    const stage = await stageCard(peer.url);
    await stage.dispatch();
    await stage.stored("working");
    await stage.owner.call("cards.archive", { id: stage.id });
    expect((await stage.run()).log).toContain("Cancelled the task");
    expect(peer.cancelled).toEqual([peer.got[0].ids.taskId]);
  });

  test("whose task outlives a restart of Muster has one task, and gives one result", async () => {
    const peer = await startPeer(options);
    const stage = await stageCard(peer.url);
    const first = await stage.dispatch();
    await stage.stored("working");
    await first.stop();
    peer.got[0].gives("count.txt", { text: "7" });
    await stage.dispatch();
    await stage.stored("working", 2);
    peer.got[0].says("completed", "Seven");

    expect(await stage.polling(stage.run(2))).toMatchObject({ outcome: "completed", summary: "Seven" });
    expect((await stage.run(1)).outcome).toBe("interrupted");
    expect([peer.got.length, peer.cancelled.length]).toEqual([1, 0]);
    expect(Object.keys(await stage.attachments())).toEqual(["count.txt"]);
  });

  test("may answer with a message, and make no task", async () => {
    const peer = await startPeer({ ...options, hesitant: true });
    const stage = await stageCard(peer.url);
    await stage.dispatch();
    (await peer.nth(1)).replies("Seven");
    expect(await stage.run()).toMatchObject({ outcome: "completed", summary: "Seven" });
  });
});

test("a failed gate, the judge and a reviewer each send the work back, in the same context", async () => {
  const [peer, fleet] = await Promise.all([startPeer(), createJudgedFleet()]);
  const card = { goal_mode: true, review: true, gates: ["test -e count.txt || { echo No count yet; exit 1; }"] };
  const stage = await stageCard(peer.url, { fleet, card });
  fleet.says("continue", { verdict: "continue", reason: "Totals are missing" }, "done", "done");
  await stage.dispatch();

  (await peer.nth(1)).says("completed", "Done, I think");
  const second = await peer.nth(2);
  expect(second.text).toContain("No count yet");
  second.gives("count.txt", { text: "7" });
  second.says("completed", "Counted");
  const third = await peer.nth(3);
  expect(third.text).toContain("Totals are missing");
  third.says("completed", "Counted, with totals");
  expect(await stage.run()).toMatchObject({ outcome: "review_requested", turns: 3 });
  expect((await stage.show(stage.id)).handoffs.at(-1)?.artifacts).toMatchObject([{ filename: "count.txt" }]);

  const reviewer = await stage.person("reviewer", "reviewer");
  await reviewer.call("cards.requestChanges", { id: stage.id, reason: "Count shelf C too" });
  expect((await peer.nth(4)).text).toContain("Count shelf C too");
  expect(new Set(peer.got.map(({ ids }) => ids.contextId)).size).toBe(1);
  expect(new Set(peer.got.map(({ ids }) => ids.taskId)).size).toBe(4);
});

test("a peer that reads only text gets text files inline, and is told of the rest", async () => {
  const peer = await startPeer({ inputModes: ["text/plain"] });
  const stage = await stageCard(peer.url);
  await stage.attach("list.txt", "bolts, nuts");
  await stage.attach("shelf.png", PICTURE);
  await stage.dispatch();
  const { text, files } = await peer.nth(1);
  expect(files).toEqual({});
  expect(text).toMatch(/shelf\.png was not sent: the peer does not take its type.*bolts, nuts/s);
  (await peer.nth(1)).says("completed", "Counted from the list");
  expect(await stage.run()).toMatchObject({
    outcome: "review_requested",
    summary: expect.stringContaining("shelf.png was not sent"),
  });
});

test("a peer can tell two files of one name apart, and gets a file that came with an answer", async () => {
  const peer = await startPeer();
  const stage = await stageCard(peer.url);
  await stage.attach("shelf.png", Buffer.from([0, 1]));
  await stage.attach("shelf.png", PICTURE);
  stage.clock.advance(1);
  await stage.dispatch();
  const first = await peer.nth(1);
  expect(Object.keys(first.files)).toHaveLength(2);
  first.says("input-required", "And the plan?");
  await stage.run();

  stage.clock.advance(1);
  await stage.attach("plan.png", PICTURE);
  await stage.owner.call("cards.unblock", { id: stage.id, reason: "Attached" });
  expect((await peer.nth(2)).files).toEqual({ "plan.png": PICTURE });
});

test("a question whose card is archived is cancelled at the peer", async () => {
  const peer = await startPeer();
  const stage = await stageCard(peer.url);
  await stage.dispatch();
  (await peer.nth(1)).says("input-required", "review-required: which year?");
  await stage.run();
  expect(await stage.status(stage.id)).toBe("blocked");

  await stage.owner.call("cards.archive", { id: stage.id });
  stage.clock.advance(30);
  await peer.until(() => peer.cancelled.length);
  expect(peer.cancelled).toEqual([peer.got[0].ids.taskId]);
  await stage.stored("dropped");
});

test("a conversation keeps one context, and its next message answers a question", async () => {
  const peer = await startPeer({ dialect: "0.3" });
  const stage = await stageCard(peer.url, { card: { assignee: undefined } });
  const { id: conversation } = await stage.owner.call("conversations.create", { board: "default", lane: "peer" });
  await stage.dispatch();
  const exchange = async (nth: number, text: string, state: string, reply: string) => {
    await stage.owner.call("conversations.send", { conversation, text });
    const got = await peer.nth(nth);
    got.says(state, reply);
    await stage.until(async () => {
      const { messages } = await stage.owner.call("conversations.messages", { conversation });
      return messages.some((message) => message.kind === "agent" && message.text === reply);
    });
    expect(got.text).toContain(text);
    return got.ids;
  };
  const first = await exchange(1, "How many bolts?", "input-required", "On which shelf?");
  const second = await exchange(2, "Shelf B", "completed", "Seven");
  const third = await exchange(3, "And nuts?", "completed", "Nine");
  expect(second.taskId).toBe(first.taskId);
  expect(third.taskId).not.toBe(first.taskId);
  expect(third.contextId).toBe(first.contextId);
});

test("a job's output is the peer's answer, and a question fails it", async ({ onTestFinished }) => {
  const peer = await startPeer();
  const stage = await stageCard(peer.url, { card: { assignee: undefined } });
  await stage.dispatch();
  onTestFinished(startTicks(stage.app, [scheduler]));
  const fields = { board: "default", schedule: "every 1h", confirm: true, lane: "peer", prompt: "Count the nuts" };
  const { id: job } = await stage.owner.call("jobs.create", fields);
  const fire = async (nth: number, state: string, text: string) => {
    const { id: firing_id } = await stage.owner.call("jobs.run", { job });
    (await peer.nth(nth)).says(state, text);
    const output = () => stage.owner.call("jobs.output", { job, firing_id });
    await stage.until(async () => (await output()).outcome);
    return output();
  };
  expect(await fire(1, "completed", "Nine")).toMatchObject({ outcome: "ok", output: "Nine" });
  expect(peer.got[0].text).toContain("Count the nuts");
  expect((await fire(2, "input-required", "Which nuts?")).reason).toContain("a job cannot answer: Which nuts?");
  expect(peer.cancelled).toEqual([peer.got[1].ids.taskId]);
});

test("a lane's test passes with a peer that reads the card", async () => {
  const peer = await startPeer();
  const stage = await stageCard(peer.url, { card: { assignee: undefined } });
  const { task_id: id } = await stage.owner.call("lanes.test", { name: "peer" });
  await stage.dispatch();
  const probe = await peer.nth(1);
  probe.says("completed", probe.text.match(/probe-[0-9a-f]+/)[0]);
  const look = () => stage.owner.call("lanes.followTest", { id });
  expect((await stage.until(() => look().then((seen) => seen.state !== "running" && seen))).state).toBe("passed");
});
