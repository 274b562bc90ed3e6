import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RunLog } from "@/lib/platform/run-logs";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

const SIX_MINUTES = 360;

async function atWork() {
  const world = createWorld();
  const { owner, app, clock } = world;
  await owner.call("lanes.add", { name: "coder", command: "true" });
  const { id } = await world.card({ title: "Build it", assignee: "coder" });
  const runner = await scriptedRunner(world);
  const run = await runner.next();
  const worker = await run.turn();
  return {
    ...world,
    id,
    runner,
    run,
    worker,
    async pass(seconds: number) {
      clock.advance(seconds);
      await runner.client.call("runner.renew", { runner_id: runner.runner_id });
    },
    async print(text: string) {
      await runner.client.call("runner.appendLog", { ...run.ref, text });
      const { folder } = new RunLog(app.home, { id: run.ref.run_id, boardSlug: "default" });
      utimesSync(join(folder, "000000.log"), clock.now(), clock.now());
    },
    /** What `why`, Fleet, the live stream and "Only problems" each say. */
    seen: async () => [
      (await world.show(id)).why.code,
      (await owner.call("fleet.running", {}))[0].state,
      (await owner.call("runs.activity", {}))[0].silent_since !== undefined,
      (await owner.call("boards.snapshot", { board: "default", problems: true })).cards.length,
    ],
  };
}

const WELL = ["running", "working", false, 0];
const SILENT = ["silent", "silent", true, 1];

test("a worker that is silent for six minutes shows everywhere, until it prints or sends a heartbeat", async () => {
  const { id, worker, pass, print, seen, show, eventKinds } = await atWork();
  await print("Compiling\n");
  const events = await eventKinds(id);
  await pass(299);
  expect(await seen()).toEqual(WELL);
  await pass(61);
  expect(await seen()).toEqual(SILENT);
  expect((await show(id)).why).toMatchObject({ moving: false, reason: "Silent for 6m. Last said: Compiling" });
  await worker.call("cards.heartbeat", { id });
  expect(await seen()).toEqual(WELL);
  await pass(SIX_MINUTES);
  expect(await seen()).toEqual(SILENT);
  await print("Linking\n");
  expect(await seen()).toEqual(WELL);
  expect(await eventKinds(id)).toEqual(events);
});

test("a wait for a person or for the checks is no silence, during it or just after", async () => {
  const { id, worker, runner, run, pass, seen, person } = await atWork();
  await runner.client.call("runner.ask", { ...run.ref, title: "Delete it", detail: "rm it" });
  await pass(SIX_MINUTES);
  expect(await seen()).toEqual(["asking", "asking", false, 1]);
  await (await person("rita", "reviewer")).call("asks.answer", { id, ask_id: 1, allow: true });
  expect(await seen()).toEqual(WELL);
  await worker.call("cards.complete", { id, summary: "Done", artifacts: ["missing.txt"] });
  await runner.client.call("runner.beginChecks", run.ref);
  await pass(SIX_MINUTES);
  expect(await seen()).toEqual(["checking", "checking", false, 0]);
  await run.settle();
  expect(await seen()).toEqual(WELL);
});

test("every live run is listed for those who see its board, and unknown spend is not zero", async () => {
  const world = await atWork();
  const { owner, runner, run, pass } = world;
  await owner.call("boards.create", { slug: "other" });
  const mine = await world.card({ board: "other", title: "By hand" });
  await world.claim(mine.id, await world.person("ola", "orchestrator"));
  const job = await owner.call("jobs.create", {
    name: "Digest",
    schedule: "every 2h",
    prompt: "Go",
    lane: "coder",
    board: "default",
  });
  await owner.call("lanes.update", { name: "coder", slots: 3 });
  await owner.call("jobs.confirm", { job: job.id });
  await owner.call("jobs.run", { job: job.id });
  await runner.client.call("runner.claim", { runner_id: runner.runner_id, errands: true });
  await runner.client.call("runner.usage", { ...run.ref, input_tokens: 900, output_tokens: 100, cost_usd: 0.25 });
  await pass(SIX_MINUTES);

  const unknown = { tokens: null, cost_usd: null };
  expect(await owner.call("fleet.running", {})).toMatchObject([
    { title: "Build it", by: "coder", host: "local", state: "silent", spend: { tokens: 1000, cost_usd: 0.25 } },
    { task_id: mine.id, by: "ola", host: null, state: "working", spend: unknown },
    { subject: "job", job_id: job.id, title: "Digest", by: "coder", spend: unknown },
  ]);
  const outsider = world.as(
    (await owner.call("users.add", { name: "out", roles: ["viewer"], boards: ["other"] })).token,
  );
  expect(await outsider.call("fleet.running", {})).toMatchObject([{ title: "By hand" }]);
});

test("a resume lifts only the pause that was seen, and a pause does not replace another's unseen", async () => {
  const { owner, clock } = await atWork();
  const { lanes } = await owner.call("fleet.pause", { lane: "coder", reason: "Lunch" });
  const seen = { pause: lanes[0].pause };
  await owner.call("fleet.resume", { lane: "coder", seen });
  clock.advance(5);
  await owner.call("fleet.pause", { lane: "coder", reason: "It deletes data" });
  await expect(owner.call("fleet.resume", { lane: "coder", seen })).rejects.toThrow(/paused again.*It deletes data/);
  await expect(owner.call("fleet.pause", { lane: "coder", seen: { pause: null } })).rejects.toThrow("It deletes data");
});
