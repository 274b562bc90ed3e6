import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Output } from "@/lib/api/operations/types";
import { plural } from "@/lib/model/format";
import { type SampleJob, sampleJobOf } from "@/lib/model/sample";
import { declareArtifacts } from "../input/artifacts";
import { usageError } from "../options";
import type { Session } from "../session";
import { cleanOrders, largeOrders, refundRates, repeatCustomers, totalRevenue } from "./analyst";
import { fixShipping } from "./developer";
import type { Bench, Finished, Job } from "./job";
import { checkMachine } from "./ops";
import { draftNote, writeReport } from "./writer";

const JOBS: Record<SampleJob, Job> = {
  ...{ cleanOrders, totalRevenue, largeOrders, repeatCustomers, refundRates, writeReport, draftNote, fixShipping },
  ...{ checkMachine, checkMachineAgain: checkMachine },
};

/** A worker like any other: it has only its run's token, its workspace and its inputs. */
export async function workOnSampleCard(session: Session, paceSeconds: number): Promise<void> {
  const detail = await session.call("cards.show", session.card());
  const bench = benchFor(session, detail, paceSeconds);
  const job = sampleJobOf(detail.task);
  const outcome = await (job ? JOBS[job] : measureCard)(bench);
  const ref = session.guardedCard();
  if ("question" in outcome) {
    await session.print.lines(`Asking: ${outcome.question}`);
    await session.call("cards.block", { ...ref, reason: outcome.question, kind: "needs_input" });
    return;
  }
  const { summary, metadata, files = {} } = outcome;
  for (const [name, content] of Object.entries(files)) writeFileSync(join(bench.workspace, name), content);
  const artifacts = Object.keys(files).map((name) => join(bench.workspace, name));
  const handoff = { ...ref, summary, ...(await declareArtifacts(session, ref, { artifacts, metadata })) };
  await session.print.lines(summary);
  await session.call(detail.needs_review ? "cards.requestReview" : "cards.complete", handoff);
}

function benchFor(
  session: Session,
  { task: card, parents, comments, events }: Output<"cards.show">,
  paceSeconds: number,
): Bench {
  const { MUSTER_WORKSPACE: workspace, MUSTER_INPUTS: inputs = "" } = session.io.env;
  if (!workspace) throw usageError("This is the command of the sample's lanes, and only runs in one.");
  const asked = comments.findLastIndex(({ move }) => move === "block");
  return {
    card,
    workspace,
    answers: comments.slice(asked + 1).map(({ body }) => body),
    feedback: comments
      .filter(({ move }) => move === "request_changes" || move === "reopen_review")
      .map(({ body }) => body),
    refusals: events.filter(({ kind }) => kind === "handoff_refused").length,
    async step(note) {
      await session.print.lines(note);
      await session.call("cards.heartbeat", { ...session.guardedCard(), note });
      if (paceSeconds > 0) await new Promise<void>((resolve) => session.io.clock.after(paceSeconds * 1000, resolve));
    },
    read(filename) {
      const path = [card.id, ...parents].map((id) => join(inputs, id, filename)).find((place) => existsSync(place));
      if (!path) throw new Error(`${filename} is neither attached to this card nor an artifact of its parents.`);
      return readFileSync(path, "utf8");
    },
  };
}

/** For a card that someone else gave to a sample lane. It says plainly that the request was not carried out. */
async function measureCard({ card, step }: Bench): Promise<Finished> {
  await step("Reading the card");
  const words = `${card.title} ${card.body ?? ""}`.trim().split(/\s+/).length;
  return {
    summary:
      `Counted ${plural(words, "word")} on this card, and did nothing else: a sample lane knows only the sample's ` +
      "own jobs. For real work, add a lane with muster lanes add.",
    metadata: { words },
  };
}
