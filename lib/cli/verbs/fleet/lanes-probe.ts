import type { Command } from "@commander-js/extra-typings";
import type { LaneTestView, TestStepView } from "@/lib/model/views/lane-setup";
import { follow } from "../../follow";
import { insideWorker } from "../../identity";
import { seconds } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { oneLine, section } from "../../text";

const MARKS: Record<TestStepView["state"], string> = {
  passed: "ok",
  failed: "FAILED",
  unknown: "unknown",
  skipped: "-",
  waiting: "",
};

export function testVerb(lanes: Command, session: Session): void {
  verb(lanes, "test", "Give a lane a real probe card, and say how far its worker gets")
    .argument("<name>")
    .option("--timeout <duration>", "how long to wait; 3m unless given", seconds)
    .action(async (name, { timeout }) => {
      const { board, task_id: id } = await session.call("lanes.test", { name, timeout_seconds: timeout });
      const test = await dispatchIfNeeded(session, board)
        .then(() => watch(session, id))
        .catch(async (error: unknown) => {
          await session.call("lanes.followTest", { id, stop: true });
          throw error;
        });
      if (test.state === "failed") session.exitCode = 1;
      await session.report(test, ({ state, lane, log_tail: log }) =>
        state === "passed"
          ? `The lane "${lane}" works.`
          : [...section("The end of its log", log), "", `The lane "${lane}" failed its test.`],
      );
    });
}

/** With no dispatcher up, the owner of the data folder can start one for the probe's board alone. */
async function dispatchIfNeeded(session: Session, board: string): Promise<void> {
  const { env } = session.io;
  if (env.MUSTER_URL || env.MUSTER_TOKEN !== undefined || insideWorker(session.io)) return;
  if ((await session.call("fleet.status", {})).dispatcher.alive) return;
  await (await import("@/lib/api/server")).dispatchOnce({ board });
}

/** Prints each step as it is settled. */
async function watch(session: Session, id: string): Promise<LaneTestView> {
  // A step can pass and then fail, as when the worker starts and dies at once.
  const printed = new Set<string>();
  const look = async (stop: boolean): Promise<LaneTestView> => {
    const test = await session.call("lanes.followTest", { id, stop });
    const settled = test.steps.filter(
      (step, index) => step.state !== "waiting" && !printed.has(`${index} ${step.state}`),
    );
    for (const [index, step] of test.steps.entries()) printed.add(`${index} ${step.state}`);
    if (!session.options.json && settled.length > 0) await session.print.lines(settled.map(formatStep));
    return test;
  };
  let latest: LaneTestView | undefined;
  const over = await follow(session, { intervalSeconds: 1 }, async () => {
    latest = await look(false);
    return latest.state !== "running";
  });
  // After Ctrl-C the probe must still be put away.
  return over && latest ? latest : look(true);
}

function formatStep({ name, state, detail }: TestStepView): string {
  return `${MARKS[state].padEnd(8)}${name}${detail ? `: ${oneLine(detail)}` : ""}`;
}
