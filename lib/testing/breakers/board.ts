import type { Input } from "@/lib/api/operations";
import type { BoardPolicy } from "@/lib/model/policy";
import type { UsageReport } from "@/lib/model/views/runner";
import { type ScriptedRun, scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

interface Setup {
  policy?: Partial<BoardPolicy>;
  lane?: Partial<Input<"lanes.add">>;
  card?: Partial<Input<"cards.create">>;
}

/** One card on one lane, with a runner that the test plays. Plain failures are retried at once and without end. */
export async function meteredBoard({ policy, lane, card }: Setup = {}) {
  const world = createWorld();
  const { owner } = world;
  const lenient = { failure_limit: 100, backoff_seconds: 0, ...policy };
  await owner.call("boards.update", { board: "default", policy: lenient });
  await owner.call("lanes.add", { name: "builder", command: "true", ...lane });
  const { id } = await world.card({ assignee: "builder", ...card });
  const runner = await scriptedRunner(world);
  const use = (run: ScriptedRun, usage: UsageReport) => runner.client.call("runner.usage", { ...run.ref, ...usage });
  return {
    ...world,
    id,
    runner,
    use,
    task: async (of = id) => (await world.show(of)).task,
    alerts: async () => (await owner.call("attention.list", {})).items,
    events: async (kind: string) => (await owner.call("events.list", { cursor: 0, kinds: [kind] })).events,
    /** A run that uses this much, and then crashes. */
    async burn(...reports: UsageReport[]) {
      const run = await runner.next();
      await run.turn();
      for (const usage of reports) await use(run, usage);
      await run.fail("crashed");
    },
    /** Sets counters that the judge and reviews move. */
    count: (data: { goalTurns?: number; reviewRounds?: number }) =>
      world.app.database.write((db) => db.card.update({ where: { id }, data })),
  };
}
