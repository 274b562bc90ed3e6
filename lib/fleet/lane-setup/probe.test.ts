import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createFleet, DIST } from "@/lib/testing/workers/fleet";

const GOOD = 'muster complete --summary "$(grep -o "probe-[0-9a-f]*")"';

async function probing(command: string) {
  const fleet = createFleet();
  await fleet.lane("w", command);
  const { task_id: id } = await fleet.owner.call("lanes.test", { name: "w", timeout_seconds: 30 });
  const look = () => fleet.owner.call("lanes.followTest", { id });
  const verdict = async () => {
    const result = await fleet.until(() => look().then((seen) => seen.state !== "running" && seen));
    expect((await fleet.owner.call("boards.list", {})).map((board) => board.slug)).toEqual(["default"]);
    expect(await fleet.app.database.read((db) => db.attention.count({ where: { resolvedAt: null } }))).toBe(0);
    return { ...result, fault: result.steps.find((step) => step.state === "failed") };
  };
  return { ...fleet, id, look, verdict };
}

test("a lane that works passes, and leaves no board behind", async () => {
  const { dispatch, verdict } = await probing(GOOD);
  await dispatch();
  expect((await verdict()).steps.map((step) => step.state)).toEqual([...Array(6).fill("passed"), "unknown"]);
});

test.each([
  ["echo no licence >&2; exit 3", "Reached the board", "exited with code 3", "no licence"],
  ["muster comment hello", "Reported", "must report", ""],
  ["muster block no key", "Reported", "blocked", ""],
])("%s fails with its cause", async (command, name, cause, log) => {
  const { dispatch, verdict, app } = await probing(command);
  await dispatch();
  expect(await verdict()).toMatchObject({
    state: "failed",
    fault: { name, detail: expect.stringContaining(cause) },
    log_tail: expect.stringContaining(log),
  });
  // Nobody's inbox had it even for a moment, so no notice of it went out.
  expect(await app.database.read((db) => db.attention.count())).toBe(0);
});

test("a dead dispatcher and a pause are named at once", async () => {
  expect((await (await probing(GOOD)).verdict()).fault.name).toBe("Host ready");
  const { owner, verdict } = await probing(GOOD);
  await owner.call("fleet.pause", { lane: "w" });
  expect((await verdict()).fault.detail).toContain("muster resume --lane w");
});

test("a worker that hangs is stopped when the time is up", async () => {
  const fleet = await probing("echo $$ >> $SHARED/pids; muster heartbeat --note in; exec sleep 600");
  await fleet.dispatch();
  await fleet.noted(fleet.id, "in");
  expect((await fleet.look()).state).toBe("running");
  fleet.clock.advance(30);
  expect((await fleet.verdict()).fault.detail).toMatch(/30/);
  await fleet.released(fleet.id);
  expect(fleet.survivors()).toEqual([]);
});

test("the next test puts away one that nobody followed", async () => {
  const { owner, clock, id, status } = await probing(GOOD);
  clock.advance(90);
  await owner.call("lanes.test", { name: "w" });
  expect(await status(id)).toBe("archived");
});

test("with no server up, the CLI starts a dispatcher of its own", async () => {
  const fleet = createFleet();
  await fleet.lane("good", GOOD);
  await fleet.lane("bad", "exit 3");
  const run = (lane: string) =>
    promisify(execFile)(process.execPath, [join(DIST, "muster.mjs"), "lanes", "test", lane], { env: fleet.env });
  expect((await run("good")).stdout).toContain('The lane "good" works.');
  await expect(run("bad")).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining("exited with code 3") });
});
