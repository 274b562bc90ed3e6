import { spawn } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { RunLog } from "@/lib/platform/run-logs";
import { presentShortage } from "@/lib/platform/system/shortage";
import { prepareWorkspace } from "@/lib/platform/workspaces";
import { createFleet } from "@/lib/testing/workers/fleet";

vi.mock("@/lib/platform/workspaces", async (original) => {
  const real = await original<typeof import("@/lib/platform/workspaces")>();
  return { ...real, prepareWorkspace: vi.fn(real.prepareWorkspace) };
});

vi.mock("@/lib/platform/system/shortage", async (original) => {
  const real = await original<typeof import("@/lib/platform/system/shortage")>();
  return { ...real, presentShortage: vi.fn(real.presentShortage) };
});

vi.mock("node:child_process", async (original) => {
  const real = await original<typeof import("node:child_process")>();
  return { ...real, spawn: vi.fn(real.spawn) };
});

const SILENT = 'echo $$ >> "$SHARED/pids"; muster heartbeat "$MUSTER_CARD" --note up > /dev/null; exec sleep 600';
const DAY = 86_400;
const noSpace = () => Object.assign(new Error("ENOSPC: no space left on device, mkdir"), { code: "ENOSPC" });

test.each([
  ["forwards", DAY],
  ["back", -DAY],
])("setting the date %s neither shortens nor stretches a run's time", async (_, seconds) => {
  const fleet = createFleet();
  await fleet.lane("thinker", SILENT, { stall_seconds: 3000 });
  const { id } = await fleet.card({ assignee: "thinker", max_runtime_seconds: 1000 });
  await fleet.dispatch();
  await fleet.noted(id, "up");

  fleet.clock.jump(seconds);
  fleet.clock.advance(900);
  // The dispatcher's answer to each card shows that it has ticked, and the second that the first tick was acted on.
  for (let tick = 0; tick < 2; tick++) {
    const probe = await fleet.card({ assignee: "nobody" });
    await fleet.until(async () => (await fleet.eventKinds(probe.id)).includes("skipped_nonspawnable"));
  }
  expect(await fleet.status(id)).toBe("running");
  expect(fleet.survivors()).toHaveLength(1);

  fleet.clock.advance(100);
  expect(await fleet.released(id)).toMatchObject([{ outcome: "timed_out" }]);
});

test("a disk too full for a workspace costs the card no attempt, and it runs once there is room", async () => {
  const fleet = createFleet({ MUSTER_LOG_LEVEL: "silent" });
  const lost = vi.spyOn(fleet.app.log, "error");
  vi.mocked(prepareWorkspace).mockImplementationOnce(() => {
    throw noSpace();
  });
  await fleet.lane("quick", "echo done", { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "quick" });
  await fleet.dispatch();
  await vi.waitFor(() => expect(lost).toHaveBeenCalledOnce(), { timeout: 30_000 });

  fleet.clock.advance(30);

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed" }]);
  expect((await fleet.show(id)).task.consecutive_failures).toBe(0);
});

/** Lets time pass, but only while a run waits for room. */
function waitingFleet() {
  const fleet = createFleet({ MUSTER_LOG_LEVEL: "silent" });
  const logOf = async (id: string) => {
    const { runs } = await fleet.show(id);
    return runs[0] ? (await fleet.owner.call("runs.log", { run_id: runs[0].id })).text : "";
  };
  async function doneAfter(id: string, cause: string, mend = () => {}) {
    await vi.waitFor(async () => expect(await logOf(id)).toContain(`${cause}. The run waits`), { timeout: 30_000 });
    mend();
    const pass = async () => {
      if (!/completed|interrupted/.test((await fleet.show(id)).runs[0]?.outcome ?? "")) fleet.clock.advance(5);
      expect(await fleet.status(id)).toBe("done");
    };
    await vi.waitFor(pass, { timeout: 30_000, interval: 200 });
    return (await fleet.show(id)).runs.map(({ outcome }) => outcome);
  }
  return { ...fleet, logOf, doneAfter };
}

test.each([
  ["worker", ["interrupted", "completed"]],
  ["gate", ["completed"]],
])("a %s that fails on a full disk costs no attempt, and runs again once there is room", async (who, outcomes) => {
  const fleet = waitingFleet();
  const full = join(fleet.shared, "full");
  vi.mocked(presentShortage).mockImplementation(() => (existsSync(full) ? "The disk is full" : null));
  const fillsOnce = 'test -e "$SHARED/tried" || { touch "$SHARED/tried" "$SHARED/full"; exit 1; }';
  await fleet.lane("quick", who === "worker" ? fillsOnce : "true", { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "quick", max_retries: 1, gates: who === "gate" ? [fillsOnce] : [] });
  await fleet.dispatch();

  expect(await fleet.doneAfter(id, "The disk is full", () => rmSync(full))).toEqual(outcomes);
  expect(await fleet.logOf(id)).not.toContain("Turn 2");
});

test.each([
  ["EMFILE", "file descriptors (see `ulimit -n`)"],
  ["ENOMEM", "out of memory"],
  ["EAGAIN", "no more processes (see `ulimit -u`)"],
])("a start that fails with %s costs no attempt", async (code, cause) => {
  const fleet = waitingFleet();
  await fleet.lane("quick", "echo done", { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "quick", max_retries: 1 });
  vi.mocked(spawn).mockImplementationOnce(() => {
    throw Object.assign(new Error(`spawn ${code}`), { code });
  });
  await fleet.dispatch();

  expect(await fleet.doneAfter(id, cause)).toEqual(["interrupted", "completed"]);
});

test("output that a full disk refused is written once there is room", async () => {
  const fleet = waitingFleet();
  const append = vi.spyOn(RunLog.prototype, "append").mockImplementationOnce(() => {
    throw noSpace();
  });
  await fleet.lane("quick", "echo the only line", { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "quick" });
  await fleet.dispatch();
  await fleet.released(id).finally(() => append.mockRestore());

  expect(await fleet.logOf(id)).toBe("the only line\n");
});
