import { failureTargets, findProblem, kindOf, laneOf, pinsOf, specOf, timingOf } from "@/lib/automation/jobs";
import { readGates } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { can } from "@/lib/model/access";
import { formatInterval } from "@/lib/model/format";
import { jobPath } from "@/lib/model/job-words";
import { DEFAULT_JOB, type JobSpec } from "@/lib/model/jobs";
import { cardJson } from "@/lib/model/json-columns";
import { describeSchedule } from "@/lib/model/schedules";
import type { ManifestView } from "@/lib/model/views/manifest";
import type { Job } from "@/lib/platform/db";
import { describeAddress } from "@/lib/platform/outbox";
import { addLaneLimits, addLimit } from "./breakers";
import { addCardWork, type CardWork } from "./card-work";
import { Form } from "./form";
import { addLane, addScriptConfinement } from "./maker";
import type { Scene } from "./scene";
import { BUILT_IN, fromInstall, fromPolicy, type Source, unlessDefault } from "./sources";

const OVERLAP_WORDS = { skip: "Skips the due time", queue: "Waits for it", allow: "Runs beside it" };
const CATCH_UP_WORDS = { latest: "Runs the latest missed time", all: "Runs each missed time", none: "Runs none" };

const UNWORKED = {
  implementer: null,
  completionContract: null,
  workspaceKind: "scratch",
  goalMaxTurns: null,
  maxRetries: null,
  maxRuntimeSeconds: null,
  reviewRounds: 0,
  goalTurns: 0,
  idleRounds: 0,
  attempts: 0,
} satisfies Partial<CardWork>;

export async function jobManifest(scene: Scene, job: Job): Promise<ManifestView> {
  const { ctx } = scene;
  const spec = specOf(job);
  const board = await scene.board(job.boardSlug);
  const link = jobPath(job.id);
  const own: Source = { kind: "job", name: null, link: can(ctx.actor, "route") ? `${link}/edit` : link };
  // A job stores every value, so one that equals the default cannot be told from it.
  const setBy = (key: keyof typeof DEFAULT_JOB): Source =>
    unlessDefault(String(spec[key]) === String(DEFAULT_JOB[key]), own);
  const laneName = kindOf(spec) === "prompt" ? await laneOf(ctx, board.slug, spec) : null;
  const assignee = spec.card ? (spec.card.assignee ?? policyOf(board).default_assignee) : laneName;
  const form = new Form(scene, board, scene.lane(assignee));

  form.add("goal", "Makes the card", spec.card?.title, own);
  form.add("goal", "Prompt", spec.prompt, own);
  form.add("goal", "Skills", spec.skills.join(", "), own);
  if (kindOf(spec) === "script") form.add("goal", "Runs", job.name, own);

  form.add("trigger", "Schedule", describeSchedule(timingOf(job)), own);
  form.add("trigger", "Webhook", job.webhookSecret && "Any signed request", { ...own, link });
  form.add("trigger", "Only if", spec.only_changes ? "Its script's output has changed" : null, own);
  form.add("trigger", "If the last is unfinished", OVERLAP_WORDS[spec.overlap], own);
  form.add("trigger", "After downtime", CATCH_UP_WORDS[spec.catch_up], setBy("catch_up"));
  form.add("trigger", "Late by at most", formatInterval(spec.window_seconds), setBy("window_seconds"));
  form.needsClock("scheduler");

  form.add("breaker", "Failed firings in a row", spec.max_failures, setBy("max_failures"));
  form.add("breaker", "Firings in all", spec.repeat, own);
  if (!spec.card) addLimit(form, "run_time", spec.timeout_seconds, setBy("timeout_seconds"));
  await addWork(form, spec, assignee, own);

  form.add("record", "History", "One record for each due time, with its output and its deliveries", BUILT_IN);
  form.add("record", "Reads the last output of", spec.context_from.join(", "), own);

  const words = (addresses: string[]): string => addresses.map(describeAddress).join(", ");
  const output = spec.card ? "News of the card goes to" : "Output goes to";
  form.add("handoff", output, words(spec.deliver) || "Nobody: it is only kept", setBy("deliver"));
  const failuresBy = setBy(
    spec.failure_deliver.length > 0 || spec.deliver.length === 0 ? "failure_deliver" : "deliver",
  );
  form.add("handoff", "Failures go to", words(failureTargets(spec)), failuresBy);

  const ended = job.state === "completed" || job.state === "removed";
  return form.finish({ id: job.id, mechanism: "job", title: job.name, state: job.state, link }, { ended });
}

async function addWork(form: Form, spec: JobSpec, assignee: string | null, own: Source): Promise<void> {
  const { board, scene } = form;
  const { card } = spec;
  const { model } = await pinsOf(scene.ctx, spec);
  const pinnedBy = spec.model === null ? fromInstall(scene.ctx, "/cron") : own;
  const chosenBy = (card ? card.assignee : spec.lane) ? own : fromPolicy(board, "default_assignee");
  if (card) {
    const found = await readGates(scene.ctx, card.gates ?? []);
    for (const { message } of found.problems) form.flag("blank", "checker", message);
    const gates = cardJson.gates.write(found.gates);
    const checks = { gates, review: card.review ?? null, consequence: card.consequence ?? null };
    const work = { ...UNWORKED, ...checks, assignee, modelOverride: model, goalMode: card.goal_mode ?? false };
    return addCardWork(form, work, { own, assignee: chosenBy, model: pinnedBy });
  }
  addLane(form, chosenBy, { model, source: pinnedBy });
  form.add("maker", "Script", spec.script ?? spec.command, own);
  if (spec.script ?? spec.command) addScriptConfinement(form);
  const problem = await findProblem(scene.ctx, board.slug, spec);
  if (problem) form.flag("blank", "maker", problem);
  form.ifBlank("maker", problem ?? "It has no lane.");
  // Scripts are started by the runner too.
  form.needsClock("dispatcher");
  if (kindOf(spec) === "script") form.add("checker", "Exit code", "Must be 0", BUILT_IN);
  form.ifBlank("checker", "Its reply is delivered unchecked. If that matters, have the job make a card with a gate.");
  await addLaneLimits(form);
}
