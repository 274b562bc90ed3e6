import { judgeGoal } from "@/lib/automation/conversations";
import { judgeRun } from "@/lib/review/checks";
import { claimJudgments } from "@/lib/review/judge";
import type { MakeTick } from "./worker-loop";

const AT_ONCE = 4;

/** Puts cards' hand-offs and conversations' goals to GitHub and the judge. A slow answer holds up only its own run. */
export const judge: MakeTick = (app, { tasks }) => ({
  name: "judge",
  clock: "judge",
  async run() {
    const { runs, nextAt } = await claimJudgments(app, AT_ONCE - tasks.size);
    for (const { id, subject } of runs)
      tasks.start(`judging run ${id}`, (signal) => (subject === "card" ? judgeRun : judgeGoal)(app, id, signal));
    return { nextAt };
  },
});
