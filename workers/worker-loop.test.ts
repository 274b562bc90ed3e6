import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { createWorld, type World } from "@/lib/testing/world";
import { TickRecorder } from "./tick-recorder";
import { startTicks, type Tick, WorkerLoop } from "./worker-loop";

const judge = async ({ owner }: World) =>
  (await owner.call("fleet.status", {})).clocks.find(({ name }) => name === "judge");

test("an idle clock writes every half minute, and is told from a dead one", async () => {
  const world = createWorld();
  const recorder = new TickRecorder(world.app, "judge");
  const tickAfter = async (seconds: number, busy = false) => {
    world.clock.advance(seconds);
    await recorder.ticked(busy);
    return judge(world);
  };
  expect(await judge(world)).toMatchObject({ state: "down", last_tick_at: null });
  const first = (await tickAfter(0))?.last_tick_at ?? 0;
  expect(await tickAfter(29)).toMatchObject({ state: "idle", last_tick_at: first });
  expect(await tickAfter(1)).toMatchObject({ state: "idle", last_tick_at: first + 30 });
  expect(await tickAfter(2, true)).toMatchObject({ state: "working" });
  expect(await tickAfter(2)).toMatchObject({ state: "idle", last_work_at: first + 32 });
  world.clock.advance(90);
  expect(await judge(world)).toMatchObject({ state: "down", last_tick_at: first + 34 });
});

test("a loop outlives a failed tick, says why it failed, and is down once stopped", async () => {
  const world = createWorld();
  const loop = new WorkerLoop(world.app);
  const seen: unknown[] = [];
  const run = async () => {
    if (seen.push(await judge(world)) === 1) throw new Error("The disk is full");
    loop.stop();
    return { busy: false, nextAt: null };
  };
  const running = loop.run({ name: "judge", clock: "judge", run });
  await world.clock.elapse(30);
  await running;
  expect(seen[1]).toMatchObject({ state: "failing", error: "The disk is full" });
  expect(await judge(world)).toMatchObject({ state: "down" });
});

function start(tick: (loop: WorkerLoop) => Omit<Tick, "name">) {
  const world = createWorld();
  world.app.log.level = "silent";
  onTestFinished(startTicks(world.app, [(_, loop) => ({ name: "test", ...tick(loop) })]));
  return world;
}

test.each([undefined, 20])("a commit wakes a sleeping loop, with a gatherMs of %s", async (gatherMs) => {
  const run = vi.fn(async () => ({}));
  const world = start(() => ({ run, gatherMs }));
  await world.clock.timerIn(30);
  expect(run).toHaveBeenCalledTimes(1);
  for (const calls of [2, 3]) {
    world.app.database.notifier.notify();
    await vi.waitUntil(() => run.mock.calls.length >= calls, { timeout: 30_000 });
  }
});

test.each([
  ["until its work is due", { dueIn: 7 }, 7],
  ["for its interval at most", { dueIn: 900, intervalSeconds: 300 }, 300],
  ["for half a minute at most if it has a clock", { dueIn: 900, intervalSeconds: 300, clock: "judge" }, 30],
] as const)("a loop sleeps %s", async (_, { dueIn, ...pace }, seconds) => {
  const run = vi.fn(async () => ({ nextAt: new Date(Date.UTC(2030, 0, 7, 9, 0, dueIn)) }));
  const { clock } = start(() => ({ ...pace, run }));
  await clock.timerIn(seconds);
  expect(run).toHaveBeenCalledTimes(1);
});

test.each([
  ["tick", () => Promise.reject(new Error("Broken"))],
  ["task", async ({ tasks }: WorkerLoop) => void tasks.start("it", () => Promise.reject(new Error("Broken")))],
])("a failing %s is tried again only after the interval", async (_, fail) => {
  const run = vi.fn(fail);
  const { clock } = start((loop) => ({ intervalSeconds: 15, run: () => run(loop) }));
  await clock.elapse(15);
  await clock.timerIn(15);
  expect(run).toHaveBeenCalledTimes(2);
});

test("a task shows its clock as working, and wakes the loop when it is done", async () => {
  let finish = () => {};
  const run = vi.fn(async ({ tasks }: WorkerLoop): Promise<undefined> => {
    if (run.mock.calls.length === 1) tasks.start("it", () => new Promise((resolve) => (finish = resolve)));
  });
  const world = start((loop) => ({ clock: "judge", run: () => run(loop) }));
  await world.clock.timerIn(30);
  expect(await judge(world)).toMatchObject({ state: "working" });
  finish();
  await vi.waitUntil(() => run.mock.calls.length === 2, { timeout: 30_000 });
});

test("loops stop from last to first, and each closes only after its tasks have ended", async () => {
  const { app } = createWorld();
  const steps: string[] = [];
  const tick =
    (name: string) =>
    (_: unknown, { tasks }: WorkerLoop) => ({
      name,
      async run(): Promise<undefined> {
        if (tasks.size > 0) return;
        tasks.start(name, async (signal) => {
          await once(signal, "abort");
          await setImmediate();
          steps.push(`task of ${name}`);
        });
      },
      close: async () => void steps.push(`close ${name}`),
    });
  await startTicks(app, [tick("first"), tick("last")])();
  expect(steps).toEqual(["task of last", "close last", "task of first", "close first"]);
});
