import { type Client, clientFor } from "@/lib/api/operations";
import { LOCAL_HOST, runnerActor } from "@/lib/model/access";
import type { Fault } from "@/lib/model/outcomes";
import type { AssignmentView } from "@/lib/model/views/runner";
import { identify } from "@/lib/platform/system/processes";
import { checked, type World } from "./world";

/** Plays a runner through its operations, step by step, and starts no process. */
export async function scriptedRunner(
  world: World,
  client: Client = checked(clientFor(world.app, runnerActor(LOCAL_HOST))),
) {
  const { runner_id } = await client.call("runner.register", { ...identify(process.pid), standing: true });

  function supervise({ run_id, card }: AssignmentView) {
    const ref = { runner_id, run_id };
    const release = () => client.call("runner.release", ref);
    return {
      ref,
      cardId: card.id,
      release,
      /** Begins a turn, and returns a client that speaks for its worker. */
      async turn() {
        const turn = await client.call("runner.beginTurn", { ...ref, workspace: "/workspace", inputs: "/inputs" });
        return { ...turn, ...world.as(turn.token) };
      },
      settle: () => client.call("runner.settle", { ...ref, artifacts: [] }),
      /** Ends the run with a fault, and says that its processes are gone. */
      async fail(outcome: Fault) {
        await client.call("runner.fail", { ...ref, outcome, error: `It ended as ${outcome}` });
        await release();
      },
    };
  }

  const claim = async (max?: number) =>
    (await client.call("runner.claim", { runner_id, max })).assignments.map(supervise);
  return {
    client,
    runner_id,
    supervise,
    claim,
    claimedIds: async (max?: number) => (await claim(max)).map((run) => run.cardId),
    async next() {
      const [run] = await claim(1);
      if (!run) throw new Error("The runner found nothing to start");
      return run;
    },
  };
}

type ScriptedRunner = Awaited<ReturnType<typeof scriptedRunner>>;
export type ScriptedRun = ReturnType<ScriptedRunner["supervise"]>;
