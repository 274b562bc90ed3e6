import { expect, test } from "vitest";
import { mcpOverHttp } from "@/lib/testing/mcp";
import { servedWorld } from "@/lib/testing/served";

test("an orchestrator picks a gate, sets a goal in Hermes' words, and adds to the checks", async () => {
  const world = await servedWorld();
  await world.owner.call("gates.add", { name: "tests", command: "npm test" });
  const agent = await mcpOverHttp(world.url, (await world.person("lead", "orchestrator")).token);
  expect((await agent.call("kanban_gates")).gates).toMatchObject([{ name: "tests", command: "npm test" }]);

  const goal = { goal_mode: true, goal_max_turns: 4, completion_contract: "local-only" };
  const { task_id } = await agent.call("kanban_create", {
    title: "Fix it",
    assignee: "coder",
    gates: "tests",
    ...goal,
  });
  expect((await world.show(task_id)).task).toMatchObject(goal);
  expect(await agent.call("kanban_set_checks", { task_id, add_gates: ["make lint"], add_criteria: ["Fast"] })).toEqual({
    task_id,
    gates: ["tests", "make lint"],
    completion_contract: "local-only",
    goal: { criteria: ["Fast"] },
    ok: true,
    isError: false,
  });
});
