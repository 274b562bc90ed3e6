import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzzing } from "@/lib/testing/fuzz";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

const LANES = ["coder", "writer"];

const story = fc.record({
  assignee: fc.constantFrom(null, "paused", "ann", ...LANES),
  /** Who hands off in each round. All but the last are sent back. */
  rounds: fc.array(fc.record({ by: fc.constantFrom("ann", "bob", ...LANES), claims: fc.boolean() }), { maxLength: 3 }),
  reviewerClaims: fc.boolean(),
  afterwards: fc.constantFrom("nothing", "reassign", "archive", "leave in review"),
});

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);

test("every figure credits whoever did the work, and its rows add up to its total", async () => {
  const world = createWorld();
  const { owner, clock } = world;
  for (const name of [...LANES, "paused"]) await owner.call("lanes.add", { name, command: "true" });
  await owner.call("fleet.pause", { lane: "paused" });
  const people = { ann: await world.person("ann", "orchestrator"), bob: await world.person("bob", "orchestrator") };
  const reviewer = await world.person("rita", "reviewer");
  const runner = await scriptedRunner(world);
  let boards = 0;

  async function handOff(id: string, by: string, claims: boolean) {
    if (by in people) {
      if (claims && (await world.show(id)).task.assignee !== "paused") await people[by].call("cards.claim", { id });
      return void (await people[by].call("cards.requestReview", { id }));
    }
    await owner.call("cards.assign", { id, assignee: by });
    const run = await runner.next();
    await (await run.turn()).call("cards.requestReview", { id });
    await runner.client.call("runner.usage", { ...run.ref, input_tokens: 1, cost_usd: 1 });
    await runner.client.call("runner.beginChecks", run.ref);
    await run.settle();
    await run.release();
  }

  await fc.assert(
    fc.asyncProperty(fc.array(story, { minLength: 2, maxLength: 5 }), async (stories) => {
      const board = `b${boards++}`;
      await owner.call("boards.create", { slug: board });
      const truth = { accepted: {}, sentBack: {}, runs: {} };
      const count = (counts, name) => Object.assign(counts, { [name]: (counts[name] ?? 0) + 1 });
      for (const { assignee, rounds, reviewerClaims, afterwards } of stories) {
        const { id } = await world.card({ board, assignee, triage: rounds.length === 0 });
        for (const [round, { by, claims }] of rounds.entries()) {
          clock.advance(1);
          await handOff(id, by, claims);
          count(truth.runs, by);
          clock.advance(1);
          if (round < rounds.length - 1) {
            await reviewer.call("cards.requestChanges", { id, reason: "Again" });
            count(truth.sentBack, by);
          } else if (afterwards !== "leave in review") {
            if (afterwards === "reassign") await owner.call("cards.assign", { id, assignee: "paused" });
            const { task, handoffs } = await world.show(id);
            if (reviewerClaims && task.assignee !== "paused") await reviewer.call("cards.claim", { id });
            await reviewer.call("cards.approve", { id, hash: handoffs.at(-1).hash });
            count(truth.accepted, by);
            if (afterwards === "archive") await owner.call("cards.archive", { id });
          }
        }
      }

      const { lanes, accepted } = await owner.call("fleet.insights", { board });
      const column = (key) =>
        Object.fromEntries(lanes.filter((row) => row[key] > 0).map((row) => [row.lane, row[key]]));
      expect([column("accepted"), column("sent_back")]).toEqual([truth.accepted, truth.sentBack]);
      expect(sum(lanes.map((row) => row.accepted))).toBe(accepted);
      for (const lane of LANES) expect(column("priced_usd")[lane]).toBe(truth.runs[lane]);

      const stats = await owner.call("boards.stats", { board });
      const rows = [...Object.values(stats.by_assignee), stats.unassigned];
      for (const [status, total] of Object.entries(stats.by_status))
        expect(sum(rows.map((row) => row[status] ?? 0))).toBe(total);

      const { text } = await owner.call("reports.standup", { board });
      const finished = text.split("\n\n").find((part) => part.startsWith("Finished")) ?? "";
      for (const name of ["paused", "ann", "bob", ...LANES]) {
        expect(await owner.call("runs.list", { board, lane: name })).toHaveLength(truth.runs[name] ?? 0);
        expect(finished.split(`(${name})`).length - 1).toBe(truth.accepted[name] ?? 0);
      }
    }),
    fuzzing(8),
  );
});
