import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { follow } from "../../follow";
import { atLeast, usageError } from "../../options";
import { verb } from "../../program";
import type { CardRef, Session } from "../../session";
import { printable } from "../../text";
import { formatSteps } from "../runs/runs";

const PACE = { intervalSeconds: 0.5 };

export function logVerb(program: Command, session: Session): void {
  verb(program, "log", "Print the output of a card's latest worker")
    .argument("[id]")
    .option("--tail <bytes>", "only the last so many bytes", atLeast(1))
    .option("--run-id <id>", "an earlier run's, from `muster runs` or `muster landings`", atLeast(1))
    .option("-f, --follow", "keep printing until the run ends; wait for one to start if there is none")
    .option("--steps", "instead, its turns, tool calls, gates, verdicts and tokens")
    .action(async (id, { tail, runId, follow: following, steps }) => {
      if (steps && (following || tail)) throw usageError("--steps goes with neither --follow nor --tail.");
      const ref = session.card(id);
      let run = await findRun(session, ref, runId);
      if (run === undefined && following && runId === undefined) {
        await follow(session, PACE, async () => {
          const { status } = await session.call("cards.why", ref);
          run = await findRun(session, ref);
          return run !== undefined || status === "done" || status === "archived";
        });
      }
      if (run === undefined) {
        throw new Refusal("not_found", `${ref.id} has no log${runId ? ` of run ${runId}` : ": no worker has run it"}.`);
      }
      if (steps) return session.report(await session.call("runs.steps", { run_id: run }), formatSteps);
      await printLog(session, run, tail ? -tail : 0, following ?? false);
    });
}

/** Only a run that a runner supervised has a log. */
async function findRun(session: Session, ref: CardRef, runId?: number): Promise<number | undefined> {
  const runs = await session.call("cards.runs", ref);
  const own = runs.findLast((run) => run.host !== null && run.id === (runId ?? run.id))?.id;
  if (own !== undefined || runId === undefined) return own;
  return (await session.call("cards.landings", ref)).some(({ run_id }) => run_id === runId) ? runId : undefined;
}

/** With --json: one object, or when following, one a line for each new part. */
async function printLog(session: Session, run_id: number, from: number, following: boolean): Promise<void> {
  const { print, options } = session;
  let offset = from;
  let whole = "";
  const catchUp = async (): Promise<boolean> => {
    for (;;) {
      const part = await session.call("runs.log", { run_id, offset });
      offset = part.next_offset;
      // A progress bar redraws its line with a carriage return, which must not run its frames together.
      if (!options.json) await print.raw(printable(part.text.replace(/\r(?!\n|$)/g, "\n")));
      else if (!following) whole += part.text;
      else if (part.text) await print.raw(`${JSON.stringify({ run_id, ...part })}\n`);
      if (offset >= part.size || part.text === "" || print.readerGone.aborted) return part.finished;
    }
  };
  const finished = following ? await follow(session, PACE, catchUp) : await catchUp();
  if (options.json && !following) await print.json({ run_id, text: whole, finished });
}
