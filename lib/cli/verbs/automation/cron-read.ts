import { type Command, Option } from "@commander-js/extra-typings";
import { clip, formatInterval } from "@/lib/model/format";
import { JOB_STATES } from "@/lib/model/job-words";
import type { FiringView, JobView } from "@/lib/model/views/jobs";
import { formatPlan, formatStanding } from "../../confirm-job";
import { atLeast } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, formatTime, oneLine, table } from "../../text";

const NOTE_CHARACTERS = 70;

export function cronReadVerbs(cron: Command, session: Session): void {
  const onJob = (name: string, description: string): Command<[string]> =>
    verb(cron, name, description).argument("<job>", "its id or name");

  verb(cron, "list", "List jobs: those of every board, unless one is named", { isDefault: true })
    .alias("ls")
    .addOption(new Option("--state <state>", "all but the removed unless given").choices(JOB_STATES))
    .addOption(new Option("--all").hideHelp())
    .action(async ({ state }) =>
      session.report(await session.call("jobs.list", { board: session.namedBoard, state }), formatJobs),
    );

  onJob("show", "Show a job").action(async (job) =>
    session.report(await session.call("jobs.show", { job }), formatJob),
  );

  onJob("runs", "List a job's records, newest first: ran, skipped or missed")
    .alias("history")
    .option("--limit <count>", "50 unless given", atLeast(1))
    .option("--before <run>", "only records older than this one", atLeast(1))
    .action(async (job, { limit, before }) =>
      session.report(await session.call("jobs.firings", { job, limit, before }), formatFirings),
    );

  onJob("output", "Print what a run of a job gave")
    .argument("[run]", "a number from `muster cron runs`; the last that ran unless given", atLeast(1))
    .action(async (job, run) => printOutput(session, await session.call("jobs.output", { job, firing_id: run })));

  verb(cron, "status", "Say whether jobs will fire, and which need a look").action(() => reportStatus(session));
}

/** The output alone goes to standard output, so that it can be piped. */
export async function printOutput(session: Session, firing: FiringView): Promise<void> {
  await session.report(firing, ({ output }) => (output ? output.trimEnd() : []));
  if (session.options.json) return;
  if (firing.outcome !== "ok" || !firing.output) session.warn(describeFiring(firing));
  session.warn(...firing.deliveries.flatMap(({ to, error }) => (error ? `Not delivered to ${to}: ${error}` : [])));
}

export function describeFiring(firing: FiringView): string {
  const card = firing.task_id ? `, card ${firing.task_id}` : "";
  return `Run ${firing.id}: ${resultOf(firing)}${card}.${firing.reason ? ` ${oneLine(firing.reason)}` : ""}`;
}

function resultOf({ card_outcome, outcome, state }: FiringView): string {
  return card_outcome ?? outcome ?? state;
}

function formatJobs(jobs: JobView[]): string[] {
  const rows = jobs.map((job) => [
    job.id,
    job.name,
    job.board,
    job.kind,
    job.state,
    job.plan.when,
    job.next_run_at && formatTime(job.next_run_at),
    job.last && resultOf(job.last),
  ]);
  const headings = ["ID", "NAME", "BOARD", "KIND", "STATE", "WHEN", "NEXT", "LAST"];
  return table(headings, rows, "No jobs. `muster cron create` or `muster blueprint` makes one.");
}

function formatJob(job: JobView): string[] {
  return [
    formatStanding(job),
    ...formatPlan(job.plan),
    "",
    ...facts({
      board: job.board,
      schedule: job.schedule,
      blueprint: job.blueprint,
      model: job.model && [job.provider, job.model].filter(Boolean).join("/"),
      effort: job.effort,
      overlap: job.overlap,
      "catch up": `${job.catch_up}, within ${formatInterval(job.window_seconds)}`,
      timeout: formatInterval(job.timeout_seconds),
      failures: `${job.failures} in a row; ${job.max_failures} pause it`,
      webhook: job.webhook,
      hash: job.hash,
      "created by": job.created_by,
      "confirmed by": job.owner,
      "times run": job.times_run,
      last: job.last && describeFiring(job.last),
    }),
  ];
}

function formatFirings(firings: FiringView[]): string[] {
  const rows = firings.map((firing) => [
    firing.id,
    formatTime(firing.due_at ?? firing.created_at),
    firing.trigger,
    resultOf(firing),
    firing.deliveries.map(({ to, state }) => `${to} ${state}`).join(", ") || null,
    clip([firing.task_id, firing.reason].filter(Boolean).join(": ") || (firing.output ?? "-"), NOTE_CHARACTERS),
  ]);
  return table(["RUN", "DUE", "BY", "RESULT", "DELIVERY", "NOTE"], rows, "It has not run yet.");
}

async function reportStatus(session: Session): Promise<void> {
  const { clocks, pause } = await session.call("fleet.status", {});
  const jobs = await session.call("jobs.list", { board: session.namedBoard });
  const scheduler = clocks.find(({ name }) => name === "scheduler") ?? null;
  const states = JOB_STATES.filter((state) => state !== "removed");
  const counts = Object.fromEntries(states.map((state) => [state, jobs.filter((job) => job.state === state).length]));
  const [next] = jobs.filter((job) => job.next_run_at).sort((a, b) => Number(a.next_run_at) - Number(b.next_run_at));
  const troubled = jobs.filter(
    (job) => job.state === "pending" || job.failures > 0 || job.last?.deliveries.some(({ error }) => error),
  );
  const status = {
    scheduler,
    pause,
    counts,
    next: next ? { job: next.id, at: next.next_run_at } : null,
    needs_a_look: troubled.map((job) => job.id),
  };
  const down = !scheduler || scheduler.state === "down";
  await session.report(status, () => [
    ...facts({
      scheduler: down ? "down, so no job fires. `muster up` starts it" : scheduler.state,
      error: scheduler?.error,
      paused: pause && "everything is, so due times are skipped",
      jobs: states.map((state) => `${counts[state]} ${state}`).join(", "),
      next: next?.next_run_at ? `${next.name}, at ${formatTime(next.next_run_at)}` : null,
    }),
    ...(troubled.length > 0
      ? ["", "These wait for a confirmation, fail, or cannot deliver:", ...formatJobs(troubled)]
      : []),
  ]);
}
