import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { statusOf } from "@/lib/runner/remote";
import { startPeer } from "@/lib/testing/runner/a2a/sdk-peer";
import { AWAIT_GO, createHosts } from "@/lib/testing/workers/remote";

const HAND_OFF = "echo 42 > result.txt; muster complete --summary Measured --artifact result.txt";

/** A host whose worker has started on a card, and waits for `go`. */
async function atWork(then = HAND_OFF) {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("work", `${AWAIT_GO}; ${then}`);
  const runner = lab.start();
  const { id } = await fleet.card({ assignee: "work", gates: ["test -s result.txt"], review: false, max_retries: 1 });
  await fleet.atWork();
  const reaches = (status) => lab.eventually(async () => (await fleet.status(id)) === status);
  const workers = () => fleet.read("pids").trim().split("\n").length;
  return { fleet, lab, runner, id, reaches, workers };
}

async function handOffInOutage(then = HAND_OFF) {
  const scene = await atWork(`${then}; echo $? > "$SHARED/exit"`);
  scene.lab.proxy.cut();
  scene.fleet.go();
  await scene.lab.kept(scene.id);
  await scene.fleet.workersGone();
  expect(scene.fleet.read("exit")).toBe("0\n");
  return scene;
}

test("a result sent during a network drop is delivered later and applied once, with the log of the meantime", async () => {
  const { fleet, lab, id, reaches, workers } = await handOffInOutage(`echo Unheard; ${HAND_OFF}`);
  expect(await fleet.eventKinds(id)).not.toContain("submitted");
  lab.proxy.restore();
  await reaches("done");

  const { runs, handoffs } = await fleet.show(id);
  expect(handoffs).toMatchObject([{ summary: "Measured", artifacts: [{ filename: "result.txt" }] }]);
  expect((await fleet.log(runs[0].id)).match(/Unheard/g)).toHaveLength(1);
  expect([runs.length, workers(), statusOf(lab.home).kept_reports]).toEqual([1, 1, []]);
});

test.each([false, true])("a kept hand-off survives a restart of the runner (lease lapsed: %s)", async (lapsed) => {
  const { fleet, lab, runner, id, reaches, workers } = await handOffInOutage(`echo unheard; ${HAND_OFF}`);
  await runner.stop();
  if (lapsed) {
    await fleet.lose("lab");
    expect(await fleet.status(id)).toBe("ready");
  }
  lab.proxy.restore();
  lab.start();
  await reaches("done");
  const { handoffs, runs } = await fleet.show(id);
  expect(handoffs).toMatchObject([{ summary: "Measured", artifacts: [{ filename: "result.txt" }] }]);
  expect(workers()).toBe(1);
  expect((await fleet.log(runs[0].id)).match(/unheard/g)).toHaveLength(1);
});

test("a hand-off that waited through the lapse of its lease is applied by the runner that kept it", async () => {
  const { fleet, lab, id, reaches, workers } = await handOffInOutage();
  lab.clock.advance(60);
  await fleet.lose("lab");
  lab.proxy.restore();
  await reaches("done");
  expect((await fleet.show(id)).runs.map((run) => run.outcome)).toEqual(["interrupted", "completed"]);
  expect(workers()).toBe(1);
});

test("a question asked during a drop holds the card afterwards", async () => {
  const { fleet, lab, id, reaches } = await handOffInOutage("muster block Which sample");
  lab.proxy.restore();
  await reaches("blocked");
  expect((await fleet.show(id)).task.hold.reason).toBe("Which sample");
});

test("if the card has moved on, the hand-off is kept as a late result, with its files", async () => {
  const { fleet, lab, id } = await handOffInOutage();
  lab.clock.advance(60);
  await fleet.lose("lab");
  await fleet.lane("work", "echo 7 > result.txt; echo Redone", { finish_on_exit: true });
  await fleet.reaches(id, "done");

  lab.proxy.restore();
  await lab.eventually(() => statusOf(lab.home).kept_reports.length === 0);
  const { events, handoffs } = await fleet.show(id);
  expect(handoffs).toMatchObject([{ summary: "Redone" }]);
  const late = events.filter(({ kind }) => kind === "late_result");
  expect(late).toMatchObject([{ payload: { host: "lab", summary: "Measured" } }]);
  const [{ attachment_id }] = late[0].payload.artifacts;
  expect(await text((await fleet.owner.download("attachments.download", { attachment_id })).content)).toBe("42\n");
});

test("a kept hand-off that the server then refuses is not lost, and costs no attempt", async () => {
  const first = `if [ "$MUSTER_RUN_ID" = 1 ]; then muster complete --summary Wrong --created-cards t_00000000; else ${HAND_OFF}; fi`;
  const { fleet, lab, id, reaches } = await handOffInOutage(first);
  lab.proxy.restore();
  await reaches("done");
  const late = (await fleet.show(id)).events.find(({ kind }) => kind === "late_result");
  expect(late.payload).toMatchObject({ summary: "Wrong", reason: expect.stringContaining("did not create") });
});

test.each(["cut", "swallowed", "asleep"])(
  "a runner that cannot renew stops its worker before the card can go elsewhere (%s)",
  async (how) => {
    const { fleet, lab, id, reaches, workers } = await atWork();
    lab.proxy.cut(how === "swallowed" ? "swallow" : "refuse");
    if (how === "asleep") lab.sleep(40);
    lab.clock.advance(how === "asleep" ? 1 : 40);
    await fleet.workersGone();
    expect(await fleet.status(id)).toBe("running");
    expect(lab.said.join()).toContain("has stopped its workers");

    await fleet.lose("lab");
    expect((await fleet.owner.call("cards.why", { id })).reason).toContain("Waits for the host lab");
    expect(JSON.stringify(await fleet.owner.call("boards.snapshot", { board: "default", problems: true }))).toContain(
      id,
    );
    lab.proxy.cut();
    lab.proxy.restore();
    fleet.go();
    await reaches("done");
    expect((await fleet.show(id)).runs.map((run) => run.outcome)).toEqual(["interrupted", "completed"]);
    expect(workers()).toBe(2);
  },
);

test("an outage shorter than the lease only delays a worker's call", async () => {
  const { fleet, lab, id, reaches, workers } = await atWork(`set -e; muster comment Halfway; ${HAND_OFF}`);
  lab.proxy.cut();
  const tried = lab.proxy.next("cards.comment");
  fleet.go();
  await tried;
  lab.proxy.restore();
  await reaches("done");
  expect([(await fleet.show(id)).comments.length, workers()]).toEqual([1, 1]);
});

test("with the first reply to every request lost, a card still has one run, one comment and one result", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("work", `set -e; echo Once; muster comment Halfway; ${HAND_OFF}`);
  const counts = new Map();
  lab.proxy.fate = (operation) => {
    counts.set(operation, (counts.get(operation) ?? 0) + 1);
    return counts.get(operation) % 2 === 1 ? "drop" : "pass";
  };
  const { id } = await fleet.card({ assignee: "work", gates: ["test -s result.txt"], review: false });
  lab.start();
  await lab.eventually(async () => (await fleet.status(id)) === "done");

  const { runs, comments, handoffs, attachments } = await fleet.show(id);
  expect([runs, comments, handoffs, attachments].map((list) => list.length)).toEqual([1, 1, 1, 1]);
  expect((await fleet.log(runs[0].id)).match(/Once/g)).toHaveLength(1);
  expect(counts.get("runner.deliver")).toBe(2);
});

test("an a2a lane whose host loses its lease goes back to the same task of its peer", async () => {
  const peer = await startPeer({ dialect: "0.3", streaming: true });
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lanes.add({ name: "peer", kind: "a2a", url: peer.url });
  lab.start();
  const { id } = await fleet.card({ assignee: "peer", review: false });
  const task = await peer.nth(1);
  const runs = () => fleet.app.database.read((db) => db.run.findMany());
  await lab.eventually(async () => (await runs())[0].peerTask?.includes(task.ids.taskId));
  lab.proxy.cut();
  lab.clock.advance(60);
  await fleet.lose("lab");

  task.says("completed", "Counted");
  lab.proxy.restore();
  await lab.eventually(async () => (await fleet.status(id)) === "done");
  expect((await fleet.show(id)).handoffs).toMatchObject([{ summary: "Counted" }]);
  expect([(await runs()).length, peer.got.length, peer.cancelled.length]).toEqual([2, 1, 0]);
});

test("a revoked host stops its workers, and its runner ends with the reason", async () => {
  const { fleet, runner } = await atWork();
  await fleet.owner.call("hosts.revoke", { name: "lab" });
  expect(await runner.ended).toMatchObject({ code: "unauthenticated", message: expect.stringContaining("revoked") });
  expect(fleet.survivors()).toEqual([]);
});

test("a runner that is stopped gives its cards back at once, at no cost", async () => {
  const { fleet, runner, id } = await atWork();
  await runner.stop();
  expect(fleet.survivors()).toEqual([]);
  expect(await fleet.show(id)).toMatchObject({
    task: { status: "ready" },
    runs: [{ outcome: "interrupted", error: "The runner on lab was stopped while the worker was running" }],
  });
  expect((await fleet.owner.call("hosts.list", {})).find(({ name }) => name === "lab").state).toBe("absent");
});
