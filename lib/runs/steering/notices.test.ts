import { expect, test, vi } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

const NOTHING = { comments: [], seconds_left: null };

async function supervised() {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "writer", command: "true" });
  const { id } = await world.card({ assignee: "writer", max_runtime_seconds: 50 });
  const comment = (body: string) => world.owner.call("cards.comment", { id, body });
  await comment("Before the start");
  const run = await (await scriptedRunner(world)).next();
  const worker = await run.turn();
  return { world, id, run, worker, comment, collect: () => worker.call("me.notices", {}) };
}

test("others' new comments arrive once, and the card shows who read them", async () => {
  const { world, id, run, worker, comment, collect } = await supervised();
  await worker.call("cards.comment", { id, body: "My own" });
  await comment("Use UTC");
  const answers = await Promise.all([collect(), collect()]);
  expect(answers.flatMap(({ comments }) => comments.map(({ body }) => body))).toEqual(["Use UTC"]);
  const { run_id } = run.ref;
  expect((await world.show(id)).comments.map((each) => each.read_by_run_id)).toEqual([run_id, null, run_id]);
  expect((await world.eventKinds(id)).at(-1)).toBe("comments_read");
});

test("with nothing to deliver, nothing is written", async () => {
  const { world, collect } = await supervised();
  const write = vi.spyOn(world.app.database, "write");
  expect(await collect()).toEqual(NOTHING);
  expect(write).not.toHaveBeenCalled();
});

test("one checkpoint notice comes at nine tenths of the budget", async () => {
  const { world, collect } = await supervised();
  world.clock.advance(44);
  expect(await collect()).toEqual(NOTHING);
  world.clock.advance(1);
  expect((await collect()).seconds_left).toBe(5);
  expect(await collect()).toEqual(NOTHING);
});

test("a comment stays unread once the worker has handed off, and nobody else can collect it", async () => {
  const { world, id, worker, comment, collect } = await supervised();
  await comment("Too late");
  await refused(world.owner.call("me.notices", {}), "forbidden");
  await worker.call("cards.complete", { id, summary: "Done" });
  expect(await collect()).toEqual(NOTHING);
  expect((await world.show(id)).comments.at(-1)?.read_at).toBeNull();
});
