import { expect, test } from "vitest";
import { COMPLETE, startAgent } from "@/lib/testing/runner/agents/agent-fleet";

const REMOVE = { ask: { title: "Tidy up", kind: "execute", rawInput: { command: "rm -r build" } } };

test("allow answers once, and never always", async () => {
  const steps = [REMOVE, { ...REMOVE, kinds: ["allow_always", "reject_always"] }, COMPLETE];
  const agent = await startAgent([steps], { lane: { permissions: "allow" } });
  await agent.run();
  expect(agent.recorded("answer")).toEqual(["allow_once", "cancelled"]);
});

test("deny spares the board's tools, but not a command that is titled like one", async () => {
  const name = "mcp__muster__kanban_show";
  const steps = [REMOVE, { ask: { name } }, { ask: { ...REMOVE.ask, title: name } }, COMPLETE];
  const agent = await startAgent([steps], { lane: { permissions: "deny" } });
  await agent.run();
  expect(agent.recorded("answer")).toEqual(["reject_once", "allow_once", "reject_once"]);
});

test("ask shows a person the exact action, and passes on the answer", async () => {
  const agent = await startAgent([[REMOVE, REMOVE, COMPLETE]], { lane: { permissions: "ask" } });
  const { id } = agent;
  const reviewer = await agent.person("reviewer", "reviewer");
  for (const allow of [true, false]) {
    const ask = await agent.until(async () =>
      (await reviewer.call("asks.list", { id })).find(({ state }) => state === "open"),
    );
    expect(JSON.parse(ask.detail)).toEqual({ command: "rm -r build" });
    await reviewer.call("asks.answer", { id, ask_id: ask.id, allow });
  }
  await agent.run();
  expect(agent.recorded("answer")).toEqual(["allow_once", "reject_once"]);
});

test("waiting for an answer never turns into a yes, and is not run time", async () => {
  const agent = await startAgent([[REMOVE, COMPLETE]], {
    lane: { permissions: "ask" },
    card: { max_runtime_seconds: 60 },
  });
  const { id } = agent;
  const reviewer = await agent.person("reviewer", "reviewer");
  await agent.until(async () => (await agent.show(id)).why.code === "asking");
  await agent.clock.elapse(86_400);
  const [ask] = await reviewer.call("asks.list", { id });
  await expect(agent.owner.call("asks.answer", { id, ask_id: ask.id, allow: true })).rejects.toThrow(/Only a person/);

  await reviewer.call("asks.answer", { id, ask_id: ask.id, allow: false });
  expect(await agent.run()).toMatchObject({ outcome: "completed" });
  expect(agent.recorded("answer")).toEqual(["reject_once"]);
});
