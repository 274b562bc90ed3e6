import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { OPERATIONS, type OperationName } from "@/lib/api/operations";
import { scriptedHost } from "@/lib/testing/hosts";
import { answerTo, refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

test("a runner's token is refused every operation that is not a runner's", async () => {
  const world = createWorld();
  const { client } = await scriptedHost(world, "lab");
  const allowed: string[] = [];
  for (const [name, { access }] of Object.entries(OPERATIONS)) {
    if (access === "public" || name.startsWith("runner.")) continue;
    if ((await answerTo(client.call(name as OperationName, {}))) !== "forbidden") allowed.push(name);
  }
  expect(allowed).toEqual([]);
});

test("a host can do nothing with another host's run, under either runner's id", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab");
  const { client, runner_id } = await scriptedHost(world, "laptop");
  const { id } = await world.card({ assignee: "build" });
  const run = await lab.next();
  const { run_id } = run.ref;
  const upload = () => ({ upload: Readable.from([Buffer.from("x")]) });
  const before = await world.show(id);

  for (const ref of [run.ref, { runner_id, run_id }]) {
    const answers = [
      await answerTo(client.call("runner.beginTurn", { ...ref, workspace: "/w", inputs: "/i" })),
      await answerTo(client.call("runner.appendLog", { ...ref, text: "x" })),
      await answerTo(client.call("runner.usage", { ...ref, input_tokens: 1 })),
      await answerTo(client.call("runner.hold", { ...ref, reason: "x" })),
      await answerTo(client.call("runner.beginChecks", ref)),
      await answerTo(client.call("runner.storeArtifact", { ...ref, filename: "x" }, upload())),
      await answerTo(client.call("runner.settle", { ...ref, artifacts: [] })),
      await answerTo(client.call("runner.fail", { ...ref, outcome: "crashed", error: "x" })),
      await answerTo(client.call("runner.release", ref)),
      await answerTo(client.call("runner.adopt", { ...ref, from_runner_id: lab.runner_id })),
    ];
    expect(answers.filter((answer) => answer !== "conflict" && answer !== "not_found")).toEqual([]);
  }
  await refused(client.call("runner.deliver", { run_id, "cards.complete": { id, summary: "x" } }), "not_found");
  await refused(client.call("runner.keepLate", { run_id, reason: "x", attachment_ids: [] }), "not_found");
  await refused(client.call("runner.storeLateFile", { run_id, filename: "x" }, upload()), "not_found");
  for (const name of ["runner.renew", "runner.stop"] as const) {
    expect(await answerTo(client.call(name, { runner_id: lab.runner_id }))).not.toBe("ok");
  }
  expect((await client.call("runner.poll", { runner_id: lab.runner_id })).runs).toEqual([]);
  expect(await world.show(id)).toEqual(before);
});

test("a host reports only on its run's own card", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab");
  await world.card({ assignee: "build" });
  const other = await world.card();
  const report = { run_id: (await lab.next()).ref.run_id, "cards.complete": { id: other.id, summary: "x" } };
  await refused(lab.client.call("runner.deliver", report), "forbidden", "can report only on");
});

test("the server's command and secrets stay there, and a board's variables go only where an admin sends them", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "build", command: "make private", env: { KEY: "lane-secret" } });
  await world.owner.call("boards.update", { board: "default", env: { DB: "board-secret" } });
  const { client, runner_id } = await scriptedHost(world, "lab");
  const assigned = async () => {
    await world.card({ assignee: "build" });
    return JSON.stringify((await client.call("runner.claim", { runner_id })).assignments[0]);
  };
  expect(await assigned()).not.toMatch(/private|\w+-secret/);
  await world.owner.call("hosts.update", { name: "lab", board_env: true });
  expect(new Set((await assigned()).match(/private|\w+-secret/g))).toEqual(new Set(["board-secret"]));
});

test("a remote lane takes only the board's settings, and lasts while a host serves it", async () => {
  const world = createWorld();
  const { owner } = world;
  await scriptedHost(world, "lab");
  await refused(owner.call("lanes.update", { name: "build", command: "x" }), "invalid", "muster runner lanes set");
  await owner.call("lanes.update", { name: "build", daily_runs: 5 });
  await refused(owner.call("lanes.remove", { name: "build" }), "conflict", "served by lab");

  const shared = await owner.call("lanes.add", { name: "build", command: "make" });
  expect(shared).toMatchObject({ remote: false, slots: 3, settings: { daily_runs: 5 } });
  const left = await owner.call("lanes.remove", { name: "build" });
  expect(left).toMatchObject({ remote: true, slots: 2, settings: { command: null, daily_runs: 5 } });
  await world.card({ assignee: "build" });
  expect(await (await scriptedRunner(world)).claimedIds()).toEqual([]);
});

test("a second runner on a host replaces the first", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab");
  await scriptedRunner(world, lab.client);
  await refused(lab.renew(), "conflict", "replaced this one");
});
