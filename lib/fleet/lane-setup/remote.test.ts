import { expect, test } from "vitest";
import { scriptedHost } from "@/lib/testing/hosts";
import { createWorld } from "@/lib/testing/world";

test("a remote lane's test goes by its host, and not by the server's dispatcher or slots", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab", { slots: 1 });
  await world.card({ assignee: "build" });
  await lab.next();
  const faultAfter = async (seconds: number) => {
    const { task_id: id } = await world.owner.call("lanes.test", { name: "build", timeout_seconds: 30 });
    world.clock.advance(seconds);
    return (await world.owner.call("lanes.followTest", { id })).steps.find(({ state }) => state === "failed");
  };
  expect(await faultAfter(30)).toMatchObject({ name: "Worker started", detail: expect.stringContaining("free slot") });
  await lab.stop();
  expect(await faultAfter(0)).toMatchObject({ name: "Host ready", detail: expect.stringContaining("the host lab") });
});
