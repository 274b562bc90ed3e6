import { expect, test } from "vitest";
import { sha256 } from "@/lib/platform/system/random";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { attach, downloadText } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

async function supervisedWorld() {
  const world = createWorld({ SERVER_API_KEY: "server-secret-1" });
  await world.owner.call("lanes.add", {
    name: "builder",
    command: "true",
    roles: ["orchestrator"],
    env: { LANE_TOKEN: "lane-secret-22" },
  });
  const { id } = await world.card({ assignee: "builder" });
  const runner = await scriptedRunner(world);
  const run = await runner.next();
  return { ...world, id, runner, run, worker: await run.turn() };
}

test("a supervised hand-off is only submitted, and nothing that its worker or runner does next loses it", async () => {
  const { id, runner, run, worker, ...world } = await supervisedWorld();
  const submit = (summary: string) => worker.call("cards.complete", { id, summary });

  expect(await submit("First")).toMatchObject({ handoff: "submitted", status: "running" });
  await submit("First");

  await refused(submit("Second"), "conflict", "already submitted");
  for (const name of ["cards.block", "cards.schedule", "cards.reclaim"] as const) {
    await refused(worker.call(name, { id }), "conflict", "already submitted");
  }
  await world.owner.call("fleet.pause", { all: true, now: true });
  expect(await runner.client.call("runner.fail", { ...run.ref, outcome: "crashed", error: "1" })).toEqual({
    ended: false,
  });
  expect(await run.settle()).toEqual({ next: "end" });
  expect(await world.show(id)).toMatchObject({
    task: { status: "done" },
    handoffs: [{ summary: "First", submitted_by: "builder" }],
  });
});

test("a declared artifact is stored, reaches the child, and outlives its card's archiving", async () => {
  const { id, runner, run, worker, ...world } = await supervisedWorld();
  const child = await world.card({ assignee: "builder", parents: [id] });
  await worker.call("cards.complete", { id, metadata: { artifacts: ["out/a.csv", "https://example.com/b"] } });

  expect(await runner.client.call("runner.beginChecks", run.ref)).toMatchObject({ artifacts: ["out/a.csv"] });
  const stored = await runner.client.call(
    "runner.storeArtifact",
    { ...run.ref, filename: "a.csv" },
    { upload: [Buffer.from("1,2")] },
  );
  await runner.client.call("runner.settle", { ...run.ref, artifacts: [{ declared: "out/a.csv", ...stored }] });
  await run.release();
  await world.owner.call("cards.archive", { id });
  await world.owner.call("fleet.gc", { log_retention_days: 0 });

  expect((await world.show(id)).handoffs[0]?.artifacts).toMatchObject([{ filename: "a.csv", sha256: sha256("1,2") }]);
  expect(await downloadText(world.owner, stored.attachment_id)).toBe("1,2");
  await refused(world.owner.call("attachments.remove", stored), "conflict", "kept as evidence");
  const next = await runner.next();
  expect([next.cardId, (await next.turn()).files]).toEqual([child.id, [{ ...stored, path: `${id}/a.csv` }]]);
});

test("a missing artifact starts another turn with the reason, and fails the run on the third", async () => {
  const { id, run, worker, ...world } = await supervisedWorld();
  const claimFile = async () => {
    await worker.call("cards.complete", { id, artifacts: ["never.txt"] });
    return (await run.settle()).next;
  };

  for (const turn of [2, 3]) {
    expect(await claimFile()).toBe("turn");
    expect(await run.turn()).toMatchObject({ turn, context: expect.stringContaining("never.txt is missing") });
  }
  expect(await claimFile()).toBe("end");

  expect(await world.show(id)).toMatchObject({
    task: { status: "ready" },
    runs: [{ outcome: "check_failed" }],
    handoffs: Array(3).fill({ accepted: false }),
  });
});

test("what a worker writes loses the server's secrets, its lane's, and its own token", async () => {
  const { id, run, worker, ...world } = await supervisedWorld();
  const leak = `server-secret-1 lane-secret-22 ${worker.token}`;

  await worker.call("cards.comment", { id, body: leak });
  await worker.call("cards.heartbeat", { id, note: leak });
  await worker.call("cards.complete", { id, summary: leak, metadata: { [leak]: [leak] } });
  await run.settle();

  const everything = JSON.stringify([
    await world.show(id),
    await world.owner.call("events.list", { cursor: 0 }),
    await world.owner.call("lanes.list", {}),
  ]);
  expect(everything).toContain("[redacted] [redacted] [redacted]");
  expect(everything).not.toMatch(/secret-\d|mst_/);
});

test("an outside hand-off applies at once, if its artifacts and created cards are real", async () => {
  const world = createWorld();
  const { id } = await world.card();
  const stranger = await world.card({}, await world.person("mem", "member"));
  const worker = await world.claim(id);
  const handoff = { id, artifacts: ["/any/where/report.md"], created_cards: [(await world.card({}, worker)).id] };

  await refused(worker.call("cards.complete", handoff), "conflict", "report.md is missing");
  await attach(worker, id, "report.md", "# Report");
  await refused(worker.call("cards.complete", { ...handoff, created_cards: [stranger.id] }), "conflict", stranger.id);

  expect(await worker.call("cards.complete", handoff)).toMatchObject({ handoff: "applied", status: "done" });
});

test("an amendment is a further hand-off, which children then read", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await refused(world.owner.call("cards.edit", { id, summary: "Early" }), "conflict", "Only a done card");
  await world.owner.call("cards.complete", { id, summary: "41", metadata: { rows: 3 } });

  await world.owner.call("cards.edit", { id, summary: "42" });

  const { handoffs } = await world.show(id);
  expect(handoffs).toMatchObject([{ summary: "41" }, { summary: "42", kind: "amendment", metadata: { rows: 3 } }]);
  expect(handoffs[0]?.hash).not.toBe(handoffs[1]?.hash);
  const child = await world.card({ parents: [id] });
  expect((await world.owner.call("cards.context", { id: child.id })).context).toContain('> 42\nMetadata: {"rows":3}');
});

test("a person's hand-off keeps the attachment that it named, whatever is attached or removed afterwards", async () => {
  const world = createWorld();
  const { id } = await world.card({ gates: ["true"] });
  const named = await attach(world.owner, id, "report.md", "Named");
  await world.owner.call("cards.complete", { id, artifacts: ["report.md"] });
  await attach(world.owner, id, "report.md", "Slipped in");
  await refused(world.owner.call("attachments.remove", { attachment_id: named.id }), "conflict", "kept as evidence");

  const { client, runner_id } = await scriptedRunner(world);
  const run_id = (await world.show(id)).runs[0].id;
  await client.call("runner.adopt", { runner_id, run_id, from_runner_id: null });
  const { attached, gates } = await client.call("runner.beginChecks", { runner_id, run_id });
  expect(attached).toMatchObject([{ attachment_id: named.id, sha256: sha256("Named") }]);
  const passed = gates.map(({ name, command }) => ({
    name,
    command,
    exit_code: 0,
    timed_out: false,
    duration_ms: 1,
    output: "",
  }));
  await client.call("runner.settle", { runner_id, run_id, artifacts: [], gates: passed });
  expect((await world.show(id)).handoffs).toMatchObject([{ accepted: true, artifacts: [{ attachment_id: named.id }] }]);
});

test("one attachment does not stand for two files of one name", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await attach(world.owner, id, "report.md", "Only one");
  const handoff = world.owner.call("cards.complete", { id, artifacts: ["old/report.md", "new/report.md"] });
  await refused(handoff, "conflict", "new/report.md is missing");
});
