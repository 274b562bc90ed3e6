import { expect, test } from "vitest";
import { createWorld, type World } from "@/lib/testing/world";
import { ClockLoop } from "./clock-loop";
import { TickRecorder } from "./tick-recorder";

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
  const loop = new ClockLoop(world.app, "judge");
  const seen: unknown[] = [];
  const running = loop.run(async () => {
    if (seen.push(await judge(world)) === 1) throw new Error("The disk is full");
    loop.stop();
    return { busy: false, nextAt: null };
  });
  await world.clock.elapse(30);
  await running;
  expect(seen[1]).toMatchObject({ state: "failing", error: "The disk is full" });
  expect(await judge(world)).toMatchObject({ state: "down" });
});
