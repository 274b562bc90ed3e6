import { onTestFinished } from "vitest";
import { ConversationClock } from "@/lib/automation/conversations/clock";
import { judgeGoal } from "@/lib/automation/conversations/goal-judging";
import { claimJudgments } from "@/lib/review/judge";
import { startModelServer } from "@/lib/testing/model-server";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

/** A conversation whose runner, judge and clock each move only when the test says so. */
export async function startChat(...roles: ("judge" | "summarise")[]) {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "aide", command: "true" });
  const model = await startModelServer();
  onTestFinished(model.close);
  await world.owner.call("models.add", { name: "m", api: "openai", base_url: model.url, model_id: "m-1", roles });
  const me = await world.person("lead", "orchestrator");
  const { id: conversation } = await me.call("conversations.create", { board: "default", lane: "aide" });
  const { client: runner, runner_id } = await scriptedRunner(world);
  const timers = new ConversationClock(world.app);
  onTestFinished(() => timers.stop());
  const shown = () => me.call("conversations.show", { conversation });
  const place = { workspace: "/workspace", inputs: "/inputs" };

  /** Starts the next turn as a runner would. Null if there is none to start. */
  async function begin() {
    const { runs } = await runner.call("runner.poll", { runner_id });
    for (const { run_id, outcome } of runs) if (outcome) await runner.call("runner.release", { runner_id, run_id });
    const parked = runs.find(({ phase, due_in_ms }) => phase === "waiting" && (due_in_ms ?? 1) <= 0)?.run_id;
    const resumed = parked && (await runner.call("runner.resume", { runner_id, run_id: parked })).resumed;
    const claim = async () => (await runner.call("runner.claim", { runner_id, errands: true })).assignments[0]?.run_id;
    const run_id = resumed ? parked : await claim();
    if (!run_id) return null;
    const ref = { runner_id, run_id };
    const turn = await runner.call("runner.beginTurn", { ...ref, ...place });
    return {
      ...turn,
      agent: world.as(turn.token),
      fail: (outcome: "crashed" | "interrupted") => runner.call("runner.fail", { ...ref, outcome, error: "It broke" }),
      async reply(reply: string, exit_code = 0) {
        const { gates } = await runner.call("runner.beginChecks", { ...ref, reply });
        const ran = { exit_code, timed_out: false, duration_ms: 1, output: `Output of: ${reply}` };
        const results = gates.map(({ name, command }) => ({ name, command, ...ran }));
        await runner.call("runner.settle", { ...ref, artifacts: [], gates: results });
      },
    };
  }

  return {
    ...world,
    me,
    model,
    conversation,
    shown,
    begin,
    say: async (text: string) => (await me.call("conversations.send", { conversation, text })).answer?.text,
    messages: async () => (await me.call("conversations.messages", { conversation, limit: 1000 })).messages,
    /** Takes a whole turn, and returns what an agent with its history was told. */
    async answer(reply: string, exitCode = 0) {
      const turn = await begin();
      if (!turn) throw new Error("No turn was waiting");
      await turn.reply(reply, exitCode);
      return turn.follow_up ?? "";
    },
    async pass(seconds: number) {
      world.clock.advance(seconds);
      await timers.tick();
    },
    /** Asks the judge whatever is due. With no verdict given, it is down. */
    async judge(verdict?: object) {
      if (verdict) model.reply({ json: { reason: "Because", ...verdict } });
      const { runs } = await claimJudgments(world.app, 10);
      for (const { id } of runs) await judgeGoal(world.app, id, new AbortController().signal);
    },
  };
}
