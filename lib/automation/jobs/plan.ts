import { readGates } from "@/lib/cards";
import { renderSkills } from "@/lib/learning/skills";
import { parseAddress } from "@/lib/model/addresses";
import { clip, plural } from "@/lib/model/format";
import type { JobSpec } from "@/lib/model/jobs";
import { canonicalJson } from "@/lib/model/json";
import { describeSchedule, doubtAbout, nextRuns, type Schedule } from "@/lib/model/schedules";
import { addSeconds, epoch } from "@/lib/model/time";
import type { JobPlan } from "@/lib/model/views/jobs";
import type { Context } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { describeAddress, whyUnreachable } from "@/lib/platform/outbox";
import { sha256 } from "@/lib/platform/system/random";
import { isPaused } from "@/lib/runs/lanes";
import { findProblem, laneOf, whyStepWaits } from "./preflight";
import { hasScript, kindOf } from "./store";
import { firstDueTime, type Standing } from "./timing";

const RUNS_SHOWN = 5;
const list = new Intl.ListFormat("en-GB");

export function hashOf(board: string, spec: JobSpec): string {
  return sha256(canonicalJson([board, spec])).slice(0, 16);
}

/** What will run, when, and where it reports, in the words that a person confirms. */
export async function planOf(
  ctx: Context,
  slug: string,
  spec: JobSpec,
  timing: Schedule,
  standing: Standing,
): Promise<JobPlan> {
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug } });
  const lane = kindOf(spec) === "prompt" ? await laneOf(ctx, slug, spec) : null;
  const problem = await findProblem(ctx, slug, spec);
  const misread = doubtAbout(timing, spec.schedule, spec.timezone, ctx.now);
  return {
    what: describeWork(slug, spec, lane, await sourceNames(ctx, spec)),
    when: describeSchedule(timing) + (spec.repeat === null ? "" : `, ${plural(spec.repeat, "time")} in all`),
    where: describeTargets(spec),
    next_runs: board.archivedAt ? [] : runsAhead(spec, timing, standing, ctx.now).map((run) => epoch(run)),
    warnings: [
      ...(problem ? [problem] : []),
      ...(misread ? [misread] : []),
      ...(await findDoubts(ctx, board, spec, lane)),
    ],
  };
}

/** For a job that waits, these are the runs that confirming it would start. */
function runsAhead(spec: JobSpec, timing: Schedule, standing: Standing, now: Date): Date[] {
  if (standing.pausedReason !== null || (standing.state !== "scheduled" && standing.state !== "pending")) return [];
  const first = firstDueTime(spec, timing, standing, now);
  if (!first) return [];
  const runs = [first, ...nextRuns(timing, first > now ? first : now, RUNS_SHOWN)];
  const left = spec.repeat === null ? RUNS_SHOWN : Math.min(RUNS_SHOWN, spec.repeat - standing.timesRun);
  return runs.filter((run) => addSeconds(run, spec.window_seconds) >= now).slice(0, left);
}

async function sourceNames(ctx: Context, { context_from: ids }: JobSpec): Promise<string[]> {
  const jobs = ids.length > 0 ? await ctx.db.job.findMany({ where: { id: { in: ids } } }) : [];
  return ids.map((id) => (id === "self" ? "this job" : `“${jobs.find((job) => job.id === id)?.name}”`));
}

function describeWork(board: string, spec: JobSpec, lane: string | null, sources: string[]): string {
  const { card, prompt, skills, workdir, model } = spec;
  if (card) {
    const gates = card.gates?.length ? `\nIt must pass: ${card.gates.join("; ")}` : "";
    const who = card.triage
      ? "to wait in triage"
      : `for ${card.assignee ?? "the board's default assignee, if it has one"}`;
    return `Make the card “${card.title}” on the board ${board}, ${who}.${card.repo ? `\nIt works in the repository ${card.repo}.` : ""}${gates}${card.body ? `\n\n${card.body}` : ""}`;
  }
  const script = spec.script === null ? `this command: ${spec.command}` : `the script ${spec.script}`;
  const parts = [
    hasScript(spec) && `Run${kindOf(spec) === "script" ? ", with no model," : ""} ${script}`,
    spec.only_changes && "Go on only if its output has changed.",
    workdir && `Work in ${workdir}.`,
    spec.context_from.length > 0 && `Take the last output of ${list.format(sources)} as context.`,
    kindOf(spec) === "prompt" &&
      `Ask ${lane ?? "a lane"}${model ? ` (${model})` : ""}, in a fresh conversation` +
        `${skills.length > 0 ? `, with the skills ${list.format(skills)}` : ""}${prompt ? `:\n\n${prompt}` : "."}`,
  ];
  return parts.filter(Boolean).join("\n");
}

function describeTargets(spec: JobSpec): string {
  const words = (addresses: string[]): string => list.format(addresses.map(describeAddress));
  const subject = kindOf(spec) === "card" ? "News of the card" : "Output";
  const output = spec.deliver.length > 0 ? `${subject} goes to ${words(spec.deliver)}` : `${subject} is only kept`;
  return `${output}. Failures go to ${words(failureTargets(spec))}.`;
}

/** The addresses for a failure, which is always sent somewhere, even if the job's output is only stored. */
export function failureTargets({ deliver, failure_deliver }: JobSpec): string[] {
  return [failure_deliver, deliver].find((addresses) => addresses.length > 0) ?? ["inbox"];
}

async function findDoubts(ctx: Context, board: Board, spec: JobSpec, laneName: string | null): Promise<string[]> {
  const { slug } = board;
  const doubts: string[] = [];
  const name = laneName ?? spec.card?.assignee;
  const lane = name ? await ctx.db.lane.findUnique({ where: { name } }) : null;
  if (spec.card && name && !lane && !(await ctx.db.person.findUnique({ where: { name } }))) {
    doubts.push(`No lane or person is named "${name}", so nothing will start its cards.`);
  }
  if (spec.card?.gates?.length) {
    const { problems } = await readGates(ctx, spec.card.gates);
    doubts.push(...problems.flatMap(({ message, removed }) => (removed ? [] : message)));
  }
  if (lane && isPaused(lane, ctx.now)) doubts.push(`The lane ${lane.name} is paused.`);
  const unconfinable =
    (hasScript(spec) && (await whyStepWaits(ctx, slug, spec, "script"))) ||
    (await whyStepWaits(ctx, slug, spec, kindOf(spec)));
  if (unconfinable) doubts.push(unconfinable);
  // Hermes has skills of its own, in its profile.
  const missing = lane && lane.kind !== "hermes" ? renderSkills(ctx.app.home, spec.skills).missing : [];
  if (missing.length > 0) doubts.push(`Not in the skills folder: ${clip(missing.join(", "), 300)}.`);
  for (const to of new Set([...spec.deliver, ...spec.failure_deliver])) {
    const address = parseAddress(to);
    const gone = address && (await whyUnreachable(ctx, address));
    if (gone) doubts.push(gone);
  }
  if (board.archivedAt) doubts.push(`The board ${slug} is archived, so each due time is skipped.`);
  else if (board.pausedAt && kindOf(spec) !== "script")
    doubts.push(`The board ${slug} is paused, so no lane will start.`);
  return doubts;
}
