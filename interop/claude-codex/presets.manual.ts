import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withoutBubblewrap } from "@/lib/testing/workers/machine";
import { AGENTS, agentFleet } from "./testing/agents";

describe.each(["claude", "codex"] as const)("%s", (kind) => {
  const { board, shell, shellTool, model, effort } = AGENTS[kind];
  const complete = board("kanban_complete", { summary: "Counted" });
  const touch = shell('touch "$HOME/touched"');

  test("works a card with its model and effort, is sent back, and resumes", async () => {
    const review = board("kanban_request_review", { summary: "First try" });
    const replies = [board("kanban_show", {}), touch, review, { text: "Submitted." }, complete];
    const fleet = await agentFleet(kind, replies, { effort: "low", permissions: "allow" });
    const first = await fleet.ended();
    expect(first).toMatchObject({ outcome: "review_requested", inputTokens: 400, outputTokens: 80 });
    expect(fleet.requests[0]).toMatchObject({ model, ...effort });
    expect(JSON.stringify(fleet.requests[0])).toContain("Count the tides");
    expect(existsSync(join(fleet.shared, "touched"))).toBe(true);

    const reviewer = await fleet.person("reviewer", "reviewer");
    await reviewer.call("cards.requestChanges", { id: fleet.id, reason: "Count again" });
    const second = await fleet.ended(2);
    expect(second).toMatchObject({ summary: "Counted", sessionId: first.sessionId, inputTokens: 200 });
    // Half the tokens of the first run, so it must not cost more.
    if (kind === "claude") expect(second.costUsd).toBeLessThan(first.costUsd);
    expect(JSON.stringify(fleet.requests[4])).toMatch(/Submitted\..*Count again/);
  });

  test.each([
    ["bubblewrap", "standard", kind === "codex" ? "deny" : "allow"],
    ["bubblewrap", "strict", kind === "codex" ? "deny" : "allow"],
    ["landlock", "standard", "allow"],
    ["landlock", "strict", "allow"],
  ])("runs a command under %s at the level %s", async (mechanism, confine, permissions) => {
    const line = "echo worked > result.txt";
    const command = kind === "codex" ? { tool: shellTool, input: { cmd: line } } : shell(line);
    const handOff = board("kanban_complete", { summary: "Counted", artifacts: ["result.txt"] });
    const path = mechanism === "landlock" ? withoutBubblewrap() : undefined;
    const fleet = await agentFleet(kind, [command, handOff], { confine, permissions }, path);
    const run = await fleet.ended();
    expect(run).toMatchObject({ outcome: "completed", turns: 1, confinement: expect.stringContaining(mechanism) });
  });

  test("a lane that denies stops the action, but not the board's tools", async () => {
    const fleet = await agentFleet(kind, [touch, complete], { permissions: "deny" });
    expect((await fleet.ended()).outcome).toBe("completed");
    expect(existsSync(join(fleet.shared, "touched"))).toBe(false);
  });

  test("a lane that asks shows a person the command", async () => {
    const fleet = await agentFleet(kind, [touch], { permissions: "ask" });
    await fleet.until(async () => JSON.stringify(await fleet.owner.call("attention.list", {})).includes("/touched"));
    expect(existsSync(join(fleet.shared, "touched"))).toBe(false);
  });

  test("with no toolsets it has no shell, and still reports", async () => {
    const fleet = await agentFleet(kind, [complete], { toolsets: [], permissions: "deny" });
    expect((await fleet.ended()).outcome).toBe("completed");
    const offered = fleet.requests[0]?.tools?.map((tool) => tool.name ?? tool.type);
    for (const tool of [shellTool, "Write", "web_search"]) expect(offered).not.toContain(tool);
  });

  test("passes the lane test", async () => {
    const replies = [complete, { text: "Done." }];
    const fleet = await agentFleet(kind, replies);
    await fleet.ended();
    const { task_id: id } = await fleet.owner.call("lanes.test", { name: kind });
    replies.push(board("kanban_complete", { summary: (await fleet.show(id)).task.body }));
    await fleet.released(id);
    const { steps } = await fleet.owner.call("lanes.followTest", { id });
    expect(steps.filter((step) => step.state !== "passed")).toEqual([]);
  });

  test.each([
    [401, "unauthorized"],
    [429, "rate_limited"],
  ])("a provider's %i ends the run as %s", async (status, outcome) => {
    expect((await (await agentFleet(kind, [{ status }])).ended()).outcome).toBe(outcome);
  });
});

test("claude's shell finds the token that ends the run neither in the agent's arguments nor in a file", async () => {
  const { shell, board } = AGENTS.claude;
  const look = '{ ps -ww -o args= -p $PPID; find "$MUSTER_INPUTS/.." -type f -exec cat {} +; } > "$HOME/seen"';
  const replies = [shell(look), board("kanban_complete", { summary: "Counted" })];
  const fleet = await agentFleet("claude", replies, { permissions: "allow" });
  expect((await fleet.ended()).outcome).toBe("completed");
  const seen = readFileSync(join(fleet.shared, "seen"), "utf8");
  expect(seen).toContain("--mcp-config");
  expect(seen).not.toContain("Bearer");
});
