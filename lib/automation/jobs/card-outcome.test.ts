import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";
import { tickJobs } from "./scheduler";

async function start(fields: Partial<Input<"jobs.create">> = {}) {
  const world = createWorld();
  const { owner } = world;
  await owner.call("lanes.add", { name: "clerk", command: "true" });
  await owner.call("gates.add", { name: "has-done", command: "test -e done" });
  await world.person("ops", "orchestrator");
  const base = { board: "default", schedule: "every 1h", card: { title: "Count", assignee: "clerk" }, deliver: [] };
  const { id: job } = await owner.call("jobs.create", {
    ...base,
    failure_deliver: ["inbox:ops"],
    confirm: true,
    ...fields,
  });
  const last = () => owner.call("jobs.output", { job });
  return {
    ...world,
    job,
    last,
    async fire() {
      await owner.call("jobs.run", { job });
      await tickJobs(world.app);
      return (await last()).task_id ?? "";
    },
    notices: () => world.app.database.read((db) => db.delivery.findMany({ where: { failure: true } })),
  };
}

test("a record follows its card to the end, and its first trouble is told once", async () => {
  const { owner, fire, last, notices } = await start();
  const id = await fire();
  expect(await last()).toMatchObject({ outcome: "pending", card_outcome: "pending" });

  await owner.call("cards.block", { id, reason: "Which shelf?" });
  expect(await last()).toMatchObject({
    outcome: "failed",
    card_outcome: "blocked",
    reason: "Its card is blocked: Which shelf?",
  });
  await owner.call("cards.unblock", { id, reason: "The top one" });
  expect(await last()).toMatchObject({ outcome: "pending", reason: null });
  await owner.call("cards.block", { id, reason: "Which box?" });
  await owner.call("cards.archive", { id });
  expect(await last()).toMatchObject({
    outcome: "failed",
    card_outcome: "cancelled",
    deliveries: [{ to: "inbox:ops" }],
  });
  expect(await notices()).toMatchObject([{ to: "inbox:ops", text: expect.stringContaining("Which shelf?") }]);

  const second = await fire();
  await owner.call("cards.complete", { id: second, summary: "412" });
  await owner.call("cards.archive", { id: second });
  expect(await last()).toMatchObject({ outcome: "ok", card_outcome: "done", deliveries: [] });
});

test("every crash is told, also after a question, and each card that crashes counts once toward a pause", async () => {
  const world = await start({ max_failures: 2 });
  const { client, runner_id } = await scriptedRunner(world);
  async function crash(id: string) {
    for (let tries = 0; tries < 10 && (await world.status(id)) !== "blocked"; tries++) {
      world.clock.advance(600);
      await client.call("runner.poll", { runner_id });
      const [{ run_id }] = (await client.call("runner.claim", { runner_id })).assignments;
      await client.call("runner.fail", { runner_id, run_id, outcome: "crashed", error: "It broke" });
      await client.call("runner.release", { runner_id, run_id });
    }
  }
  const shown = () => world.owner.call("jobs.show", { job: world.job });

  const id = await world.fire();
  await world.owner.call("cards.block", { id, reason: "Which shelf?" });
  for (const reason of ["The top one", "Try again"]) {
    await world.owner.call("cards.unblock", { id, reason });
    await crash(id);
  }
  expect(await shown()).toMatchObject({ state: "scheduled", failures: 1, last: { card_outcome: "crashed" } });
  await crash(await world.fire());

  expect(await shown()).toMatchObject({ state: "paused", failures: 2 });
  expect((await world.notices()).map(({ title }) => title)).toEqual([
    "Count failed: its card is blocked",
    "Count failed: its card crashed",
    "Count failed: its card crashed",
    "Count failed again, and is paused",
  ]);
});

test("a wrong name for a gate is refused with a suggestion wherever it is typed, and a shell line is not", async () => {
  const { owner, job, card } = await start();
  const { id } = await card();
  const { id: conversation } = await owner.call("conversations.create", { board: "default", lane: "clerk" });
  const gates = ["has-dnoe"];
  for (const attempt of [
    () => owner.call("jobs.preview", { board: "default", schedule: "every 1h", card: { title: "A", gates } }),
    () => owner.call("jobs.update", { job, card_changes: { gates } }),
    () => owner.call("cards.setChecks", { id, add_gates: gates }),
    () => owner.call("conversations.send", { conversation, text: "/goal Count\ngate: has-dnoe" }),
    () => card({ gates }),
    () => card({ gates: ["Has done"] }),
    () => card({ probes: ["has_done"] }),
  ])
    await expect(attempt()).rejects.toThrow('Did you mean "has-done"?');
  await expect(card({ gates: ["nothing-like-it"] })).rejects.toThrow("No gate is named");

  const lines = ["make", "pytest", "./check", "npm test", "command has-dnoe"];
  expect((await card({ gates: lines })).gates.map(({ command }) => command)).toEqual(lines);
});

test.each(["has-done", "pytest"])("once the gate %s is gone, its job fails by name and makes no card", async (name) => {
  const { owner, job, fire, last, notices } = await start();
  await owner.call("gates.add", { name: "pytest", command: "python -m pytest -x" });
  await owner.call("jobs.update", { job, card_changes: { gates: [name] }, confirm: true });
  await owner.call("gates.remove", { name, force: true });

  await fire();

  const reason = expect.stringContaining(`The gate "${name}" has been removed`);
  expect(await last()).toMatchObject({ outcome: "failed", task_id: null, reason });
  expect(await notices()).toHaveLength(1);
  expect((await owner.call("jobs.show", { job })).plan.warnings).toEqual([reason]);
  expect((await owner.call("manifest.show", { id: job }))[0].flags).toContainEqual(
    expect.objectContaining({ message: reason }),
  );
});

test("a stored job whose gate is a program that this server lacks still makes its cards, and can be edited", async () => {
  const { app, owner, job, fire, show } = await start({ card: { title: "Count", gates: ["make"] } });
  await app.database.write(async (db) => {
    const { spec } = await db.job.findUniqueOrThrow({ where: { id: job } });
    await db.job.update({ where: { id: job }, data: { spec: spec.replace('"make"', '"gpu-check"') } });
  });

  const { plan } = await owner.call("jobs.update", { job, card_changes: { title: "Recount" }, confirm: true });

  expect(plan.warnings).toEqual([expect.stringContaining('No gate is named "gpu-check"')]);
  expect((await show(await fire())).task.gates).toMatchObject([{ command: "command gpu-check" }]);
});
