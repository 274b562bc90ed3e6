import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createFleet } from "@/lib/testing/workers/fleet";

const SILENT = 'echo $$ >> "$SHARED/pids"; muster heartbeat "$MUSTER_CARD" --note up > /dev/null; exec sleep 600';

test.each([
  ["echo 'out of cheese' >&2; exit 3", "crashed", /exited with code 3: out of cheese/],
  ["kill -9 $$", "crashed", /killed by SIGKILL/],
  ["true", "protocol_violation", /without completing/],
])("`%s` ends as %s, and is retried after a back-off until the failure limit", async (command, outcome, error) => {
  const fleet = createFleet();
  await fleet.lane("broken", command);
  const { id } = await fleet.card({ assignee: "broken" });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome, error: expect.stringMatching(error) }]);
  expect((await fleet.show(id)).why.code).toBe("backoff");
  await fleet.clock.elapse(5);
  await fleet.released(id, 2);
  expect((await fleet.show(id)).task).toMatchObject({
    status: "blocked",
    hold: { kind: "breaker" },
    current_run_id: null,
  });
  expect((await fleet.owner.call("attention.list", {})).items).toMatchObject([{ kind: "breaker", task_id: id }]);
});

test("a workspace that cannot be made is a spawn failure that names the cause", async () => {
  const fleet = createFleet();
  writeFileSync(join(fleet.shared, "file"), "");
  await fleet.lane("fine", "true");
  const { id } = await fleet.card({
    assignee: "fine",
    workspace_kind: "dir",
    workspace_path: join(fleet.shared, "file/dir"),
  });
  await fleet.dispatch();
  expect(await fleet.released(id)).toMatchObject([
    { outcome: "spawn_failed", error: expect.stringContaining("is not a folder") },
  ]);
});

test("exit 75 pauses the lane and costs the card nothing", async () => {
  const fleet = createFleet();
  await fleet.lane("limited", "[ -e seen ] || { touch seen; exit 75; }", { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "limited", max_retries: 1 });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "rate_limited" }]);
  expect(await fleet.show(id)).toMatchObject({
    task: { status: "ready", attempts: 0, consecutive_failures: 0 },
    why: { code: "paused" },
  });
  await fleet.sleepUntil(300);
  await fleet.reaches(id, "done");
});

test("a live, silent worker keeps its lease up to its runtime cap, and then times out", async () => {
  const fleet = createFleet();
  await fleet.lane("thinker", SILENT);
  const { id } = await fleet.card({ assignee: "thinker", max_runtime_seconds: "2h" });
  await fleet.dispatch();
  await fleet.noted(id, "up");

  fleet.clock.advance(7000);
  // The dispatcher's answer to this card shows that it has ticked since the clock moved.
  const probe = await fleet.card({ assignee: "nobody" });
  await fleet.until(async () => (await fleet.eventKinds(probe.id)).includes("skipped_nonspawnable"));
  const { task, runs } = await fleet.show(id);
  expect(task.status).toBe("running");
  expect(runs[0].lease_expires_at * 1000).toBeGreaterThan(fleet.clock.now().getTime());
  expect(fleet.survivors()).toHaveLength(1);

  fleet.clock.advance(200);
  expect(await fleet.released(id)).toMatchObject([{ outcome: "timed_out" }]);
  expect(fleet.survivors()).toEqual([]);
});

test("a lane with a stall limit stops a worker that has gone quiet", async () => {
  const fleet = createFleet();
  await fleet.lane("hangs", SILENT, { stall_seconds: 90 });
  const { id } = await fleet.card({ assignee: "hangs" });
  await fleet.dispatch();
  await fleet.noted(id, "up");
  await fleet.clock.elapse(90);
  expect(await fleet.released(id)).toMatchObject([{ outcome: "stale" }]);
  expect(fleet.survivors()).toEqual([]);
});

test("pausing at once stops the worker at no cost, and resuming starts it again", async () => {
  const fleet = createFleet();
  await fleet.lane("long", SILENT);
  const { id } = await fleet.card({ assignee: "long" });
  await fleet.dispatch();
  await fleet.noted(id, "up");

  await fleet.owner.call("fleet.pause", { lane: "long", now: true });
  expect(await fleet.released(id)).toMatchObject([{ outcome: "interrupted" }]);
  expect(fleet.survivors()).toEqual([]);
  expect((await fleet.show(id)).task).toMatchObject({ status: "ready", attempts: 0 });
  await fleet.owner.call("fleet.resume", { lane: "long" });
  await fleet.noted(id, "up", 2);
});
