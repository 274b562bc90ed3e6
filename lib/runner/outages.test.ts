import { expect, test, vi } from "vitest";
import { prepareWorkspace } from "@/lib/platform/workspaces";
import { createFleet } from "@/lib/testing/workers/fleet";

vi.mock("@/lib/platform/workspaces", async (original) => {
  const real = await original<typeof import("@/lib/platform/workspaces")>();
  return { ...real, prepareWorkspace: vi.fn(real.prepareWorkspace) };
});

const SILENT = 'echo $$ >> "$SHARED/pids"; muster heartbeat "$MUSTER_CARD" --note up > /dev/null; exec sleep 600';
const DAY = 86_400;
const noSpace = () => Object.assign(new Error("ENOSPC: no space left on device, mkdir"), { code: "ENOSPC" });

test.each([
  ["forwards", DAY],
  ["back", -DAY],
])("setting the date %s neither shortens nor stretches a run's time", async (_, seconds) => {
  const fleet = createFleet();
  await fleet.lane("thinker", SILENT, { stall_seconds: 3000 });
  const { id } = await fleet.card({ assignee: "thinker", max_runtime_seconds: 1000 });
  await fleet.dispatch();
  await fleet.noted(id, "up");

  fleet.clock.jump(seconds);
  fleet.clock.advance(900);
  // The dispatcher's answer to each card shows that it has ticked, and the second that the first tick was acted on.
  for (let tick = 0; tick < 2; tick++) {
    const probe = await fleet.card({ assignee: "nobody" });
    await fleet.until(async () => (await fleet.eventKinds(probe.id)).includes("skipped_nonspawnable"));
  }
  expect(await fleet.status(id)).toBe("running");
  expect(fleet.survivors()).toHaveLength(1);

  fleet.clock.advance(100);
  expect(await fleet.released(id)).toMatchObject([{ outcome: "timed_out" }]);
});

test("a disk too full for a workspace costs the card no attempt, and it runs once there is room", async () => {
  const fleet = createFleet({ MUSTER_LOG_LEVEL: "silent" });
  const lost = vi.spyOn(fleet.app.log, "error");
  vi.mocked(prepareWorkspace).mockImplementationOnce(() => {
    throw noSpace();
  });
  await fleet.lane("quick", "echo done", { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "quick" });
  await fleet.dispatch();
  await vi.waitFor(() => expect(lost).toHaveBeenCalledOnce(), { timeout: 30_000 });

  fleet.clock.advance(30);

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed" }]);
  expect((await fleet.show(id)).task.consecutive_failures).toBe(0);
});
