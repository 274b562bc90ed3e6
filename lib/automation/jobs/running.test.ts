import { mkdirSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { createFleet } from "@/lib/testing/workers/fleet";
import { scheduler } from "@/workers/ticks";
import { startTicks } from "@/workers/worker-loop";

async function start() {
  const fleet = createFleet();
  await fleet.owner.call("boards.update", { board: "default", env: { SHARED: fleet.shared } });
  const dispatcher = await fleet.dispatch();
  onTestFinished(startTicks(fleet.app, [scheduler]));
  const add = async (fields: Partial<Input<"jobs.create">>, by = fleet.owner) =>
    (await by.call("jobs.create", { board: "default", schedule: "every 1h", confirm: true, ...fields })).id;
  const reaches = async (job: string, firing_id: number, state = "ran") => {
    await fleet.until(async () => (await fleet.owner.call("jobs.output", { job, firing_id })).state === state);
    return fleet.owner.call("jobs.output", { job, firing_id });
  };
  const fire = async (job: string, context?: string) => (await fleet.owner.call("jobs.run", { job, context })).id;
  const run = async (job: string, context?: string) => reaches(job, await fire(job, context));
  return { ...fleet, dispatcher, add, reaches, fire, run };
}

test("a script fires on time with a token, and its output is delivered as written", async () => {
  const fleet = await start();
  await fleet.card({ title: "*One* <card>" });
  mkdirSync(fleet.app.home.path("scripts"));
  writeFileSync(fleet.app.home.path("scripts", "it's.sh"), "echo noise >&2; muster list --json | grep '\"title'");
  const job = await fleet.add({ script: "it's.sh" });

  fleet.clock.advance(3600);
  await fleet.until(async () => (await fleet.owner.call("jobs.show", { job })).last?.state === "ran");

  const firing = await fleet.owner.call("jobs.output", { job });
  expect(firing).toMatchObject({
    outcome: "ok",
    output: '    "title": "*One* <card>",',
    deliveries: [{ to: "inbox" }],
  });
  expect(await fleet.log(firing.run_id ?? 0)).toContain("noise");
});

test("a scheduled run can make cards, but no job, and approves nothing", async () => {
  const fleet = await start();
  const { id } = await fleet.card();
  await fleet.owner.call("cards.requestReview", { id, summary: "Done" });
  const post = `node -e 'fetch(process.env.MUSTER_URL + "/api/v1/boards/default/jobs", {method: "POST", headers: {authorization: "Bearer " + process.env.MUSTER_TOKEN, "content-type": "application/json"}, body: JSON.stringify({schedule: "1h", prompt: "Again"})}).then((r) => r.text()).then(console.log)'`;
  const job = await fleet.add({
    name: "Probe",
    command: `muster create Found; muster approve ${id} 2>&1; ${post}; muster report flow --time-zone BST`,
  });

  const { output } = await fleet.run(job);

  expect(output).toMatch(/may not approve.*A scheduled run cannot create/s);
  // A report that was stored with an abbreviation for its zone goes on.
  expect(output).toMatch(/Flow of .* \(BST\)/);
  expect(await fleet.owner.call("cards.list", { board: "default", status: "ready" })).toMatchObject([
    { title: "Found" },
  ]);
  expect(await fleet.owner.call("jobs.list", {})).toHaveLength(1);
});

test("silence, unchanged output and a failure are told apart", async () => {
  const fleet = await start();
  const job = await fleet.add({
    command: 'read word; [ "$word" != fail ] || exit 3; echo "$word"',
    only_changes: true,
  });
  const outcomes = [];

  for (const word of ["up", "up", "NO_REPLY", "fail", "down"]) {
    const { outcome, deliveries } = await fleet.run(job, `${word}\n`);
    outcomes.push(`${outcome} ${deliveries.length}`);
  }

  expect(outcomes).toEqual(["ok 1", "silent 0", "silent 0", "failed 1", "ok 1"]);
  expect((await fleet.owner.call("jobs.show", { job })).failures).toBe(0);
});

test("a prompt gets its skills, its script's output and another job's, and its model is resolved as it fires", async () => {
  const fleet = await start();
  await fleet.lane("echo", 'echo "$MUSTER_MODEL $MUSTER_EFFORT"; cat', { model: "lanes", effort: "low" });
  mkdirSync(fleet.app.home.path("skills", "brief"), { recursive: true });
  writeFileSync(fleet.app.home.path("skills", "brief", "SKILL.md"), "Be brief.");
  const source = await fleet.add({ name: "Source", command: "echo 12 hosts" });
  await fleet.run(source);
  const fields = {
    lane: "echo",
    prompt: "Sum up",
    skills: ["brief"],
    command: "echo 3 down",
    context_from: ["source"],
  };
  const job = await fleet.add({ ...fields, effort: "high" });

  expect((await fleet.run(job)).output).toMatch(/^lanes high.*Be brief\..*> 12 hosts.*> 3 down.*Sum up$/s);
  await fleet.owner.call("jobs.setDefaults", { model: "crons" });
  expect((await fleet.run(job, `${"word ".repeat(8000)}the end`)).output).toMatch(/^crons high.*the end/s);
  await fleet.owner.call("jobs.update", { job, model: "pinned", effort: null, confirm: true });
  expect((await fleet.run(job)).output).toMatch(/^pinned low/);
});

test("a hung run times out and reports it, and the one queued behind it runs", async () => {
  const fleet = await start();
  const command =
    '[ -e tried ] || { touch tried; echo $$ > "$SHARED/pids"; muster create Hanging; sleep 600; }; echo fine';
  const job = await fleet.add({ command, timeout_seconds: 77, overlap: "queue" });
  const hung = await fleet.fire(job);
  const next = await fleet.fire(job);
  await fleet.until(async () => (await fleet.owner.call("cards.list", { board: "default" })).length);
  expect((await fleet.owner.call("fleet.status", {})).slots.used).toBe(0);

  await fleet.clock.elapse(77);

  expect(await fleet.reaches(job, hung)).toMatchObject({ reason: expect.stringContaining("77 s"), deliveries: [{}] });
  expect(await fleet.reaches(job, next)).toMatchObject({ outcome: "ok", output: "fine" });
  expect(fleet.survivors()).toEqual([]);
});

test("pausing everything at once stops a job's run, and skips what falls due meanwhile", async () => {
  const fleet = await start();
  const job = await fleet.add({ command: 'echo $$ > "$SHARED/pids"; muster create Started; sleep 600' });
  const firing = await fleet.fire(job);
  await fleet.until(async () => (await fleet.owner.call("cards.list", { board: "default" })).length);

  await fleet.owner.call("fleet.pause", { all: true, now: true });

  expect(await fleet.reaches(job, firing)).toMatchObject({ reason: "Stopped by a pause from owner" });
  expect(fleet.survivors()).toEqual([]);
  expect(await fleet.owner.call("jobs.run", { job })).toMatchObject({ state: "skipped" });
});

test("a run that a shutdown cuts short is reported, and is not held against the job", async () => {
  const fleet = await start();
  const job = await fleet.add({ command: "sleep 600", max_failures: 1 });
  const firing = await fleet.fire(job);
  await fleet.reaches(job, firing, "running");
  expect((await fleet.owner.call("jobs.run", { job })).state).toBe("skipped");

  await fleet.dispatcher.stop();

  expect(await fleet.reaches(job, firing)).toMatchObject({ outcome: "failed", deliveries: [{}] });
  expect(await fleet.owner.call("jobs.show", { job })).toMatchObject({ state: "scheduled", failures: 0 });
});

test("a change in the middle of an output that is too long to keep whole is a change", async () => {
  const fleet = await start();
  const job = await fleet.add({ command: "seq 20000; cat; seq 20000", only_changes: true });

  const outcomes = [];
  for (const price of ["4.10", "4.10", "4.20"]) outcomes.push((await fleet.run(job, price)).outcome);

  expect(outcomes).toEqual(["ok", "silent", "ok"]);
});
