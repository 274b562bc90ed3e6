import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { identify, isAlive, MARKER_VARIABLE, processTable, psTable } from "@/lib/platform/system/processes";
import { createFleet, DIST } from "@/lib/testing/workers/fleet";

/** A child, one that ignores SIGTERM, a detached one, a detached one with no environment, and one that was orphaned. */
const FAMILY = `
  echo $$ >> "$SHARED/pids"
  sleep 600 & echo $! >> "$SHARED/pids"
  (trap '' TERM; exec sleep 600) & echo $! >> "$SHARED/pids"
  detach='const c = require("child_process").spawn("/bin/sleep", ["600"], { detached: true, stdio: "ignore", env: process.argv[1] ? {} : process.env }); require("fs").appendFileSync(process.env.SHARED + "/pids", c.pid + "\\n")'
  node -e "$detach; c.unref()"
  mkfifo "ready.$$"; node -e "$detach; console.log()" bare > "ready.$$" & read line < "ready.$$"
  (env -i /bin/sleep 600 & echo $! >> "$SHARED/pids")
  muster heartbeat "$MUSTER_CARD" --note up
  wait`;

test("archiving a running card ends its whole tree, detached descendants included", async () => {
  const fleet = createFleet();
  await fleet.lane("family", FAMILY);
  const { id } = await fleet.card({ assignee: "family" });
  await fleet.dispatch();
  await fleet.noted(id, "up");
  expect(fleet.survivors()).toHaveLength(6);

  await fleet.owner.call("cards.archive", { id });
  expect(await fleet.released(id)).toMatchObject([{ outcome: "cancelled" }]);
  expect(fleet.survivors()).toEqual([]);
});

test("a shutdown leaves no descendant, and queues the card again at no cost", async () => {
  const fleet = createFleet();
  await fleet.lane("family", FAMILY);
  const { id } = await fleet.card({ assignee: "family" });
  const dispatcher = await fleet.dispatch();
  await fleet.noted(id, "up");

  await dispatcher.stop();
  expect(fleet.survivors()).toEqual([]);
  expect(await fleet.show(id)).toMatchObject({
    task: { status: "ready", attempts: 0, current_run_id: null },
    runs: [{ outcome: "interrupted", stopping: false }],
  });
});

test("while a kill fails, nothing replaces the old worker, and its writes are refused", async () => {
  const fleet = createFleet();
  const command =
    'echo $$ >> "$SHARED/pids"; echo "$MUSTER_TOKEN" > "$SHARED/token"; muster heartbeat "$MUSTER_CARD" --note up; exec sleep 600';
  await fleet.lane("stubborn", command, { slots: 5 });
  const { id } = await fleet.card({ assignee: "stubborn" });
  let killable = false;
  let noteKill = () => {};
  const killFailed = new Promise<void>((resolve) => {
    noteKill = resolve;
  });
  const signal = (pid, name) => {
    if (killable) return void process.kill(pid, name);
    if (name === "SIGKILL") noteKill();
    throw Object.assign(new Error("kill EPERM"), { code: "EPERM" });
  };
  await fleet.dispatch({ stopping: { graceMs: 20, signal } });
  onTestFinished(() => {
    killable = true;
  });
  await fleet.noted(id, "up");
  const oldWorker = fleet.as(fleet.read("token").trim());

  await fleet.owner.call("cards.reclaim", { id });
  await killFailed;
  expect((await fleet.owner.call("fleet.preview", {})).spawned).toEqual([]);
  await expect(fleet.owner.call("cards.claim", { id })).rejects.toThrow(/not yet known to have stopped/);
  await expect(oldWorker.call("cards.complete", { id })).rejects.toThrow(/has ended \(reclaimed\)/);
  expect(await fleet.show(id)).toMatchObject({ why: { code: "stopping" }, runs: [{ stopping: true }] });

  killable = true;
  await fleet.noted(id, "up", 2);
  expect(fleet.survivors()).toHaveLength(1);
});

/** Runs the real workers process until the worker is up, then kills it as a crash would. */
async function crashWhenUp(fleet, id) {
  const workers = fork(join(DIST, "workers.mjs"), { env: fleet.env, stdio: ["ignore", "ignore", "inherit", "ipc"] });
  onTestFinished(() => void workers.kill("SIGTERM"));
  await fleet.noted(id, "up");
  workers.kill("SIGKILL");
  await once(workers, "exit");
}

test("after a crash, leftovers are ended before the card is queued again, and a stranger is left alone", async () => {
  const fleet = createFleet();
  await fleet.lane("family", `exec > /dev/null 2>&1; ${FAMILY}`);
  const { id } = await fleet.card({ assignee: "family" });
  await crashWhenUp(fleet, id);
  // As a worker of the release before would be, or one whose tether was killed too.
  const { marker } = await fleet.app.database.read((db) => db.run.findFirstOrThrow());
  await vi.waitUntil(() => !processTable.all().some(({ pid }) => processTable.marker(pid) === marker), {
    timeout: 100_000,
  });
  const leftover = spawn("sleep", ["600"], {
    detached: true,
    env: { PATH: process.env.PATH, [MARKER_VARIABLE]: marker },
  });
  onTestFinished(() => void leftover.kill());
  appendFileSync(join(fleet.shared, "pids"), `${leftover.pid}\n`);

  // As if the worker's pid had since been given to someone else's process.
  const stranger = spawn("sleep", ["600"], { detached: true });
  onTestFinished(() => void stranger.kill());
  await fleet.app.database.write((db) =>
    db.run.updateMany({ data: { workerPid: stranger.pid, workerBirth: "long ago" } }),
  );
  const identity = identify(stranger.pid);

  await fleet.owner.call("fleet.pause", { all: true });
  await fleet.dispatch();
  await fleet.reaches(id, "ready");
  expect(fleet.survivors()).toEqual([]);
  expect(isAlive(identity)).toBe(true);
  expect(await fleet.show(id)).toMatchObject({ task: { attempts: 0 }, runs: [{ outcome: "interrupted" }] });
});

test("a hand-off that was stored before a crash is not lost", async () => {
  const fleet = createFleet();
  const command = `exec > /dev/null 2>&1; echo $$ >> "$SHARED/pids"; echo result > out
    muster heartbeat "$MUSTER_CARD" --note up; exec sleep 600`;
  await fleet.lane("maker", `echo "$MUSTER_TOKEN" > "$SHARED/token"; ${command}`);
  const { id } = await fleet.card({ assignee: "maker" });
  await crashWhenUp(fleet, id);
  await fleet.as(fleet.read("token").trim()).call("cards.complete", { id, summary: "Made it", artifacts: ["out"] });
  expect(await fleet.status(id)).toBe("running");

  await fleet.dispatch();
  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", summary: "Made it" }]);
  expect((await fleet.show(id)).attachments).toMatchObject([{ filename: "out" }]);
  expect(fleet.survivors()).toEqual([]);
});

test("the process table for systems without /proc finds a process, its group and its marker", async () => {
  const child = spawn("sleep", ["600"], {
    detached: true,
    env: { PATH: process.env.PATH, [MARKER_VARIABLE]: "abc123" },
  });
  onTestFinished(() => void child.kill());
  const found = psTable.all().find(({ pid }) => pid === child.pid);
  expect(found).toMatchObject({ parent: process.pid, group: child.pid });
  expect(psTable.one(child.pid)).toEqual(found);
  expect(psTable.marker(child.pid)).toBe("abc123");
  child.kill();
  await once(child, "exit");
  expect(psTable.one(child.pid)).toBeNull();
});
