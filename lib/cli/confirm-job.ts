import { Refusal } from "@/lib/model/errors";
import type { JobPlan, JobView } from "@/lib/model/views/jobs";
import { answersYes } from "./ask";
import type { Session } from "./session";
import { formatTime, indent, oneLine } from "./text";

export function formatPlan({ what, when, where, next_runs, warnings }: JobPlan): string[] {
  const entry = (label: string, text: string): string =>
    `  ${`${label}:`.padEnd(9)}${indent(text, " ".repeat(11)).trimStart()}`;
  return [
    entry("What", what),
    entry("When", when),
    ...(next_runs.length > 0 ? [entry("Next", `${next_runs.slice(0, 3).map(formatTime).join(", ")} (your time)`)] : []),
    entry("Where", where),
    ...warnings.map((warning) => entry("Warning", warning)),
  ];
}

/**
 * Shows a plan, and says whether it is confirmed: by --yes, or by an answer on a terminal. With neither it is not, and
 * the job is to be saved as pending. A "no" throws, so that nothing is saved.
 */
export async function confirmPlan(session: Session, plan: JobPlan, yes: boolean | undefined): Promise<boolean> {
  const asks = !yes && session.io.stdin().isTTY === true;
  // Whoever is asked must see the plan, wherever the result goes.
  if (asks) session.print.note(formatPlan(plan).join("\n"));
  else if (!session.options.json) await session.print.lines(formatPlan(plan));
  // Saving it as pending would leave a second job behind once the line is sent again.
  if (session.io.guest && !yes)
    throw new Refusal("conflict", "Nothing is scheduled yet. To confirm, send it again with --yes.");
  if (!asks) return yes === true;

  if (await answersYes(session, "Schedule this?")) return true;
  throw new Refusal("conflict", "It was not confirmed, so nothing has changed.");
}

/** Where a job stands, and for one that waits, how to confirm it. */
export function formatStanding({ id, name, state, next_run_at, paused_reason }: JobView): string {
  const job = `Job ${id} (${oneLine(name)})`;
  if (state === "pending") {
    return `${job} is not scheduled yet. An orchestrator or an admin confirms it in their inbox, or with: muster cron confirm ${id}`;
  }
  const next = next_run_at === null ? "" : ` Its next run is at ${formatTime(next_run_at)}.`;
  return `${job} is ${state}${state === "paused" && paused_reason ? ` (${oneLine(paused_reason)})` : ""}.${next}`;
}

export async function reportStanding(session: Session, job: JobView): Promise<void> {
  await session.report(job, formatStanding);
  if (session.options.json && job.state === "pending") session.warn(formatStanding(job));
}
