import { expect, test } from "vitest";
import { authenticate, clientFor } from "@/lib/api/operations";
import { runUpkeep } from "@/lib/fleet/dispatch";
import { FAULTS } from "@/lib/model/outcomes";
import { brokenInvariants } from "@/lib/testing/invariants";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

async function supervisedWorld() {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "builder", command: "true", slots: 2 });
  const { id } = await world.card({ assignee: "builder", max_retries: 20 });
  return { ...world, id, runner: await scriptedRunner(world) };
}

test("a reclaimed card gets no replacement while its old worker may live, and that worker is refused", async () => {
  const { id, runner, ...world } = await supervisedWorld();
  const old = await runner.next();
  const worker = await old.turn();
  const alreadyLetIn = clientFor(world.app, await authenticate(world.app, worker.token));

  await world.owner.call("cards.reclaim", { id });

  expect(await runner.claim()).toEqual([]);
  await refused(world.claim(id), "conflict", "not yet known to have stopped");
  await refused(worker.call("cards.show", { id }), "unauthenticated", "has ended");
  await refused(alreadyLetIn.call("cards.comment", { id, body: "Late" }), "unauthenticated", "has ended");
  await refused(old.settle(), "conflict", "has ended");
  await old.release();
  expect(await runner.claimedIds()).toEqual([id]);
  await refused(alreadyLetIn.call("cards.complete", { id }), "unauthenticated");
});

test("a silent supervised worker keeps its card, however long upkeep sees it so", async () => {
  const { id, runner, ...world } = await supervisedWorld();
  await runner.next();

  world.clock.advance(3600);
  await runUpkeep(world.app);
  await runner.client.call("runner.renew", { runner_id: runner.runner_id });

  const { task, runs } = await world.show(id);
  expect([task.status, runs[0]?.lease_expires_at]).toEqual(["running", world.clock.now().getTime() / 1000 + 60]);
});

test("after any fault, no claim points at the run", async () => {
  const { id, runner, ...world } = await supervisedWorld();

  for (const outcome of FAULTS) {
    await (await runner.next()).fail(outcome);
    const { task, runs } = await world.show(id);
    expect([task.status, task.current_run_id, runs.at(-1)?.outcome]).toEqual([
      outcome === "tool_loop" ? "blocked" : "ready",
      null,
      outcome,
    ]);
    expect(brokenInvariants(world.app.home)).toEqual([]);
    if (task.status === "blocked") await world.owner.call("cards.unblock", { id });
    await world.owner.call("fleet.resume", { lane: "builder" });
    world.clock.advance(600);
  }
});

test("one runner takes over another's run, once, with its worker and its stored hand-off", async () => {
  const { id, runner, ...world } = await supervisedWorld();
  const run = await runner.next();
  await runner.client.call("runner.spawned", { ...run.ref, pid: 4242, birth: "b" });
  await (await run.turn()).call("cards.complete", { id, summary: "Kept" });
  await runner.client.call("runner.stop", { runner_id: runner.runner_id });
  const heir = await scriptedRunner(world);
  const { run_id } = run.ref;
  const adopt = () =>
    heir.client.call("runner.adopt", { runner_id: heir.runner_id, run_id, from_runner_id: runner.runner_id });

  const { others } = await heir.client.call("runner.poll", { runner_id: heir.runner_id });
  const adopted = await adopt();

  expect(others).toMatchObject([{ stopped: true, run_ids: [run_id] }]);
  expect(adopted.worker).toEqual({ pid: 4242, birth: "b" });
  await refused(adopt(), "conflict", "taken over");
  await refused(run.settle(), "conflict", "does not belong");
  await heir.supervise(adopted).settle();
  expect(await world.show(id)).toMatchObject({ task: { status: "done" }, latest_summary: "Kept" });
});

test("an outside claim lives by heartbeats, lapses without them, and cannot end its successor", async () => {
  const world = createWorld();
  const { id } = await world.card();
  const first = await world.claim(id);
  const pass = async (seconds: number) => {
    world.clock.advance(seconds);
    return (await runUpkeep(world.app)).reclaimed;
  };

  expect(await pass(899)).toEqual([]);
  await first.call("cards.heartbeat", { id });
  expect(await pass(899)).toEqual([]);
  expect(await pass(1)).toEqual([id]);

  expect(await world.eventKinds(id)).toEqual(["created", "claimed", "stale"]);
  await world.claim(id);
  await refused(world.owner.call("cards.complete", { id, run_id: first.runId }), "conflict", "not the open run");
});

test("heartbeats do not carry an outside claim past its card's runtime limit", async () => {
  const world = createWorld();
  const { id } = await world.card({ max_runtime_seconds: "1m" });
  const worker = await world.claim(id);
  world.clock.advance(60);
  await worker.call("cards.heartbeat", { id });

  await runUpkeep(world.app);

  expect((await world.show(id)).runs[0]?.outcome).toBe("timed_out");
});

test("a run's token ends no other run, not even one with the same claimer", async () => {
  const world = createWorld();
  const worker = await world.claim((await world.card()).id);
  const { id } = await world.card();
  await world.claim(id);

  for (const verb of ["complete", "requestReview", "block", "schedule", "heartbeat", "reclaim", "archive"] as const) {
    await refused(worker.call(`cards.${verb}`, { id }), "forbidden");
  }

  const ada = await world.person("ada", "admin");
  await refused(ada.call("cards.heartbeat", { id }), "forbidden", "only its worker");
  const refusal = await refused(ada.call("cards.complete", { id }), "conflict", "That run must be stopped");
  expect(refusal.details.flag).toBe("--force");
});

test("a run that lacks the right to report cannot end or heartbeat itself", async () => {
  const { id, runner, app } = await supervisedWorld();
  const actor = await authenticate(app, (await (await runner.next()).turn()).token);
  const fenced = clientFor(app, { ...actor, permissions: ["read", "route"] });

  for (const verb of ["complete", "block", "schedule", "heartbeat", "reclaim", "archive"] as const) {
    await refused(fenced.call(`cards.${verb}`, { id }), "forbidden", "cannot end the run");
  }
});
