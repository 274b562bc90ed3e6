import fc from "fast-check";
import type { Client } from "@/lib/api/operations";
import { runUpkeep } from "@/lib/fleet/dispatch";
import { FAULTS } from "@/lib/model/outcomes";
import { BLOCK_KINDS, CLEARERS, type Status } from "@/lib/model/statuses";
import { answerTo } from "./refusals";
import { type ScriptedRun, scriptedRunner } from "./scripted-runner";
import type { World } from "./world";

/** Numbers that a step spends on its choices. Being plain numbers, they shrink well. */
export const dice = fc.array(fc.nat(9999), { minLength: 12, maxLength: 12 });

interface Choice {
  id: string;
  other: string;
  by: Client;
  pick: <Item>(items: readonly Item[]) => Item;
}

/** Sets up a cast, and returns the steps of a history. Most steps are aimed where they can succeed; some are not. */
export async function historyOn(world: World) {
  const { owner } = world;
  let drawn = 0;
  world.app.drawCardId = () => `t_${String(++drawn).padStart(8, "0")}`;
  await owner.call("boards.update", { board: "default", policy: { attempt_cap: 4 } });
  await owner.call("lanes.add", { name: "builder", command: "true", slots: 3, roles: ["orchestrator"] });
  await owner.call("lanes.add", { name: "critic", command: "true", slots: 2, roles: ["reviewer"] });
  const admins = [await world.person("ada", "admin"), await world.person("both", "orchestrator", "reviewer")];
  const cast: Client[] = [owner, ...admins, await world.person("mem", "member"), await world.person("rev", "reviewer")];
  const runner = await scriptedRunner(world);
  const workers = new Map<string, Client>();
  const runs: ScriptedRun[] = [];
  const assignees = ["builder", "builder", "critic", "mem", "ghost", null];
  const hire = (id: string, worker: Client) => {
    workers.set(id, worker);
    cast.push(worker);
  };

  const create = ({ by, other, pick }: Choice) => {
    const start = pick([{}, {}, {}, { parents: [other] }, { parents: [other] }, { review: true }, { triage: true }]);
    const held = pick([...Array(9).fill(start), { reference: true }, { initial_status: "blocked" }]);
    return world.card({ assignee: pick(assignees), max_retries: pick([1, 2]), ...held }, by);
  };
  const block = ({ id, by, pick }: Choice) =>
    by.call("cards.block", {
      id,
      reason: pick(["Which one?", "Which one?", "review-required: look"]),
      kind: pick(BLOCK_KINDS),
      clearer: pick([undefined, ...CLEARERS]),
    });
  const onRun = (work: (run: ScriptedRun, choice: Choice) => Promise<unknown>) => async (choice: Choice) => {
    const recent = runs.slice(-4);
    if (recent.length > 0)
      await work(choice.pick([...recent, ...runs.filter((run) => run.cardId === choice.id)]), choice);
  };

  const steps: [aim: Status[], act: (choice: Choice) => Promise<unknown>][] = [
    [[], create],
    [[], create],
    [[], create],
    [["ready", "review"], async ({ id, by }) => hire(id, await world.claim(id, by))],
    [["running"], ({ id, by }) => by.call("cards.heartbeat", { id, note: "Busy" })],
    [["running", "ready"], ({ id, by, pick }) => by.call("cards.complete", { id, force: pick([true, false]) })],
    [["running"], ({ id, by, pick }) => by.call("cards.requestReview", { id, reviewer: pick(["critic", null]) })],
    [["ready"], ({ id, by, pick }) => by.call("cards.requestReview", { id, reviewer: pick(["critic", "rev"]) })],
    [["review"], ({ id, by }) => by.call("cards.approve", { id })],
    [
      ["done"],
      async ({ id, by, pick }) => {
        const check = await world.card({ reviews: id });
        await by.call("cards.complete", { id: check.id, metadata: { gate: pick(["pass", "fail", "fail"]) } });
      },
    ],
    [["review"], ({ id, by }) => by.call("cards.requestChanges", { id, reason: "Again" })],
    [["review"], ({ id, by }) => by.call("cards.reopenReview", { id })],
    [["review"], ({ id, by }) => by.call("cards.reject", { id })],
    [["running", "ready", "review"], block],
    [["blocked", "scheduled"], ({ id, by }) => by.call("cards.unblock", { id })],
    [
      ["ready", "running", "blocked"],
      ({ id, by, pick }) => by.call("cards.schedule", { id, wake_in: pick([1, 30, undefined]) }),
    ],
    [["triage", "blocked", "todo"], ({ id, by }) => by.call("cards.promote", { id, force: true })],
    [["running"], ({ id, by }) => by.call("cards.reclaim", { id })],
    [["ready", "scheduled"], ({ id, by }) => by.call("cards.shelve", { id })],
    [
      [],
      ({ id, by, pick }) => by.call("cards.reassign", { id, assignee: pick(assignees), reclaim: pick([true, false]) }),
    ],
    [
      [],
      ({ id, by, other, pick }) =>
        by.call("cards.link", { id, parent: other, kind: pick(["gates", "gates", "related"] as const) }),
    ],
    [["running", "review"], ({ id, by, other }) => by.call("cards.link", { id, parent: other })],
    [
      ["todo"],
      async ({ id, by, other }) => by.call("cards.unlink", { id, parent: (await world.show(id)).parents[0] ?? other }),
    ],
    [[], ({ id, by, pick }) => by.call(pick(["cards.archive", "cards.hide"] as const), { id })],
    [
      [],
      async ({ by }) =>
        by
          .call("fleet.pause", { board: "default", now: true })
          .then(() => owner.call("fleet.resume", { board: "default" })),
    ],
    [
      [],
      async () => {
        for (const run of await runner.claim(2)) {
          runs.push(run);
          hire(run.cardId, await run.turn());
        }
      },
    ],
    [["running"], onRun((run) => run.settle())],
    [[], async ({ pick }) => (await runner.claim(1))[0]?.fail(pick(FAULTS))],
    [
      ["running"],
      onRun(({ ref }, { pick }) =>
        runner.client.call("runner.fail", { ...ref, outcome: pick(FAULTS), error: "Broke" }),
      ),
    ],
    [[], () => Promise.all(runs.slice(-8).map((run) => answerTo(run.release())))],
    [
      [],
      ({ pick }) => {
        world.clock.advance(pick([1, 60, 1000]));
        return runUpkeep(world.app);
      },
    ],
  ];
  await world.card({ assignee: "builder" });

  return async function play(roll: number[]) {
    let spent = 0;
    const pick = <Item>(items: readonly Item[]) => items[(roll[spent++] as number) % items.length] as Item;
    const cards = await world.app.database.read((db) =>
      db.card.findMany({ select: { id: true, status: true }, orderBy: { seq: "asc" } }),
    );
    const [aim, act] = pick(steps);
    const aimed = cards.filter(({ status }) => aim.includes(status as Status));
    const { id } = pick(pick([true, true, true, false]) && aimed.length > 0 ? aimed : cards);
    const worker = workers.get(id) ?? pick(admins);
    const by = pick([worker, worker, ...admins, pick(cast)]);
    await act({ id, other: pick(cards).id, by, pick });
  };
}
