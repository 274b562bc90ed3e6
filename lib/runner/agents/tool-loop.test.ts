import { expect, test } from "vitest";
import { COMPLETE, startAgent } from "@/lib/testing/runner/agents/agent-fleet";

function calls(count: number, command: string, status = "failed") {
  const update = { sessionUpdate: "tool_call", toolCallId: command, title: "shell", rawInput: { command }, status };
  return Array.from({ length: count }, () => ({ update }));
}

test("one call that fails again and again ends the turn, and holds the card at once", async () => {
  const steps = [...calls(4, "make"), ...calls(1, "ls"), ...calls(1, "make"), { awaitCancel: true }];
  const agent = await startAgent([steps], { card: { max_retries: 5 } });
  expect(await agent.run()).toMatchObject({ outcome: "tool_loop", error: expect.stringContaining("shell failed") });
  expect(agent.recorded("cancelled")).toEqual([true]);
  expect((await agent.show(agent.id)).task).toMatchObject({
    breaker: { name: "tool_loop", threshold: 5, reached: 5 },
    hold: { needs_person: true },
  });
});

test("a call that is tried again after something has worked is no loop", async () => {
  const agent = await startAgent([
    [...calls(4, "make"), ...calls(1, "edit", "completed"), ...calls(4, "make"), COMPLETE],
  ]);
  expect((await agent.run()).outcome).toBe("completed");
});
