import { expect, onTestFinished, test, vi } from "vitest";
import { createWorld } from "@/lib/testing/world";
import { eventLogFromNow } from "./event-log";
import { startTicks } from "./worker-loop";

test.each([
  ["info", ["claimed", "completed"]],
  ["debug", ["created", "claimed", "completed"]],
])("at the level %s the log has %s, and none of a card's words", async (level, kinds) => {
  const world = createWorld({ MUSTER_LOG_LEVEL: level });
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  await world.card({ title: "From before the start" });
  const stop = startTicks(world.app, [await eventLogFromNow(world.app)]);

  const { id } = await world.card({ title: "Confidential title" });
  const worker = await world.claim(id);
  await worker.call("cards.complete", { id, summary: "Confidential summary" });
  await stop();

  const lines = write.mock.calls.map(([line]) => String(line));
  expect(lines.map((line) => JSON.parse(line).msg)).toEqual(kinds);
  expect(JSON.parse(lines.at(-1) ?? "")).toMatchObject({
    board: "default",
    card: id,
    run: worker.runId,
    status: "done",
  });
  expect(lines.join("")).not.toContain("Confidential");
});
