import { expect, test } from "vitest";
import { NUDGE } from "@/lib/model/guidance";
import { COMPLETE, startAgent } from "@/lib/testing/runner/agents/agent-fleet";

const REVIEW = { board: "kanban_request_review", input: { summary: "Please look." } };

test("further turns are further prompts to one process, and usage is counted once", async () => {
  const usage = { inputTokens: 100, outputTokens: 10, cachedReadTokens: 40, totalTokens: 150 };
  const agent = await startAgent([
    [{ cost: 0.25 }, { cost: 0.5, usage }, { say: "The server said HTTP 429 Too Many Requests." }],
    [{ cost: 0.75, usage }, COMPLETE],
  ]);
  expect(await agent.run()).toMatchObject({
    outcome: "completed",
    turns: 2,
    model: "a/small",
    input_tokens: 200,
    output_tokens: 20,
    cached_tokens: 80,
    cost_usd: 0.75,
  });
  expect(agent.recorded("prompt")).toEqual([expect.stringContaining("Count the stock"), NUDGE]);
  expect(new Set(agent.recorded("pid")).size).toBe(1);
});

test.each([false, true])("a card that is sent back resumes its conversation (forgotten: %s)", async (forgetful) => {
  const agent = await startAgent([[REVIEW], [{ cost: 6 }, REVIEW]], { agent: { forgetful } });
  await agent.run();
  const reviewer = await agent.person("reviewer", "reviewer");
  await reviewer.call("cards.requestChanges", { id: agent.id, reason: "Count again" });

  const { log, cost_usd } = await agent.run(2);
  expect(new Set(agent.recorded("sessionId")).size).toBe(forgetful ? 2 : 1);
  expect(agent.recorded("prompt")[1]).toMatch(/Count the stock.*Count again/s);
  expect(log).toContain(forgetful ? "was not resumed (No such session)" : "Resumed conversation");
  expect(log).not.toContain("Replayed history");
  expect(cost_usd).toBe(forgetful ? 6 : 1);
});

test("the log has the agent's words and a line for each call, without a secret that came in pieces", async () => {
  const call = { toolCallId: "1", title: "shell" };
  const content = [{ type: "content", content: { type: "text", text: "no such\nfile" } }];
  const steps = [
    { say: "The key is open-" },
    { say: "sesame-42." },
    { update: { sessionUpdate: "tool_call", ...call, rawInput: { cwd: "/" } } },
    { update: { sessionUpdate: "tool_call_update", ...call, status: "in_progress", rawInput: { command: "cat x" } } },
    { update: { sessionUpdate: "tool_call_update", toolCallId: "1", status: "failed", content } },
    COMPLETE,
  ];
  const agent = await startAgent([steps], { lane: { env: { API_KEY: "open-sesame-42" } } });
  expect((await agent.run()).log).toContain("The key is [redacted].\n→ shell: cat x\n✗ shell failed: no such file\n");
});

test("the card's model and effort are chosen, and the log names an effort that the agent lacks", async () => {
  const agent = await startAgent([[COMPLETE], [COMPLETE]], {
    card: { model: "large", provider: "b", reasoning_effort: "high" },
  });
  expect((await agent.run()).model).toBe("b/large");
  const { id } = await agent.card({ assignee: "agent", model: "large", reasoning_effort: "ultra" });
  const [run] = await agent.released(id);
  expect(agent.recorded("chosen")).toEqual(["b/large", "high", "a/large"]);
  expect(await agent.log(run.id)).toContain('no effort setting "ultra"');
});

test("an agent that reports but does not stop is cancelled after its grace, and its hand-off stands", async () => {
  const agent = await startAgent([[{ shell: "echo $PPID > $SHARED/pids" }, COMPLETE, { awaitCancel: true }]]);
  await agent.until(async () => (await agent.eventKinds(agent.id)).includes("submitted"));
  await agent.clock.elapse(30);
  expect((await agent.run()).outcome).toBe("completed");
  expect(agent.recorded("cancelled")).toEqual([true]);
  expect(agent.survivors()).toEqual([]);
});

test.each([
  ["Error code: 429. Try again in 2m30s.", undefined, "rate_limited", 150],
  ["HTTP 403: forbidden", undefined, "unauthorized", null],
  ["Sign in first", -32000, "unauthorized", null],
])("%s pauses the lane and costs no attempt", async (error, code, outcome, seconds) => {
  const agent = await startAgent([[{ error, code }]]);
  expect(await agent.run()).toMatchObject({ outcome, error: expect.stringContaining(error) });
  expect(await agent.status(agent.id)).toBe("ready");
  const [{ pause }] = await agent.owner.call("lanes.list", {});
  expect(pause.until && pause.until - pause.since).toBe(seconds);
});

test.each([
  ["dies", [{ die: "out of memory" }], {}, "crashed", /exited with code 3: out of memory/],
  ["answers with an error", [{ error: "Bad line 429" }], {}, "crashed", /Bad line 429/],
  ["is not there", [], { lane: { command: "no-such-agent" } }, "spawn_failed", /not found.*--command/s],
  ["takes no HTTP MCP", [], { agent: { http: false } }, "spawn_failed", /MCP servers over HTTP/],
  ["lacks the model", [], { card: { model: "huge" } }, "spawn_failed", /"huge".*a\/small/],
  [
    "is a missing Hermes",
    [],
    { lane: { kind: "hermes", command: null, program: "/no/hermes" } },
    "spawn_failed",
    /pip install/,
  ],
  [
    "is a missing opencode",
    [],
    { lane: { kind: "opencode", command: null, program: "/no/opencode" } },
    "spawn_failed",
    /@opencode\/cli/,
  ],
])("the error says what is wrong when the agent %s", async (_what, steps, setup, outcome, error) => {
  const agent = await startAgent([steps], setup);
  expect(await agent.run()).toMatchObject({ outcome, error: expect.stringMatching(error) });
});

test("a goal's next turn is a further prompt to the same conversation, with the gate's evidence", async () => {
  const gate = "test -e seen || { touch seen; echo Three are missing; exit 1; }";
  const agent = await startAgent([[{ say: "Counted some." }], [COMPLETE]], {
    card: { goal_mode: true, gates: [gate] },
  });
  expect(await agent.run()).toMatchObject({ outcome: "completed", turns: 2 });
  const [, followUp] = agent.recorded("prompt");
  expect(followUp).toContain("> Three are missing");
  expect(followUp).not.toContain("Count the stock");
  expect(new Set(agent.recorded("pid")).size).toBe(1);
});
