import { expect, test } from "vitest";
import type { Client, OperationName } from "@/lib/api/operations";
import { JOB_VERBS } from "@/lib/model/job-words";
import { answerTo } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

/** What the owner does to a job that a member has asked for, to bring it into each state. */
const STATES: Record<string, OperationName[]> = {
  pending: [],
  scheduled: ["jobs.confirm"],
  running: ["jobs.confirm", "jobs.run"],
  paused: ["jobs.confirm", "jobs.pause"],
  removed: ["jobs.remove"],
};

test.for(Object.keys(STATES))(
  "on a %s job, each offered move succeeds and each other one is refused",
  async (state) => {
    const world = createWorld();
    await world.owner.call("lanes.add", { name: "agent", command: "true" });
    const asker = await world.person("asker", "member");
    const callers: Record<string, Client> = {
      asker,
      viewer: await world.person("viewer", "viewer"),
      member: await world.person("member", "member"),
      orchestrator: await world.person("orchestrator", "orchestrator"),
      run: await world.claim((await world.card()).id),
    };
    async function build() {
      const { id: job } = await asker.call("jobs.create", {
        board: "default",
        schedule: "every 1h",
        prompt: "Hello",
        lane: "agent",
      });
      for (const name of STATES[state]) await world.owner.call(name, { job });
      return job;
    }

    let job = await build();
    for (const [name, caller] of Object.entries(callers)) {
      const { moves = [] } = await caller.call("jobs.show", { job });
      for (const verb of JOB_VERBS) {
        const answer = await answerTo(
          caller.call(`jobs.${verb}`, { job, ...(verb === "update" && { name: "Better" }) }),
        );
        expect(answer, `${name}: ${verb}`).toMatch(moves.includes(verb) ? "ok" : /forbidden|conflict/);
        if (answer === "ok") job = await build();
      }
      if (name === "orchestrator") expect(moves.includes("stop")).toBe(state === "running");
    }
  },
);
