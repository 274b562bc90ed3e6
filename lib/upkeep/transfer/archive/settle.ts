import { holdForConfirmation } from "@/lib/automation/jobs";
import { type CardRow, callOffLandings, landing, moveCard } from "@/lib/cards";
import { resolveAttention } from "@/lib/cards/attention";
import { plural } from "@/lib/model/format";
import { formJson } from "@/lib/model/json-columns";
import { UNDER_WAY } from "@/lib/model/repositories";
import type { Context, WriteContext } from "@/lib/platform/context";
import { INTERRUPTED } from "./arrivals";
import type { Manifest } from "./format";
import type { Renumbering } from "./renumbering";
import type { Counterpart } from "./repositories";

const UNFINISHED = { notIn: ["done", "archived"] };

/**
 * Queues the cards that were running, calls off landings, which no pause would hold, and asks for the jobs to be
 * confirmed. Returns what to tell the importer.
 */
export async function settle(ctx: WriteContext, boardSlug: string, exportedAt: Date): Promise<string[]> {
  const running = (await ctx.db.card.findMany({ where: { boardSlug, status: "running" } })) as CardRow[];
  for (const card of running) {
    await moveCard(ctx, card, {
      move: "requeue",
      to: await landing(ctx, card, card.queue),
      event: "interrupted",
      payload: { error: INTERRUPTED, retry_status: card.queue },
      ending: { outcome: "interrupted", error: INTERRUPTED },
    });
    // The time that the archive lay about is no run time.
    await ctx.db.run.updateMany({ where: { id: card.currentRunId ?? 0 }, data: { endedAt: exportedAt } });
  }
  const calledOff = await callOffLandings(ctx, [...UNDER_WAY, "open"], boardSlug);
  const jobs = await ctx.db.job.findMany({ where: { boardSlug, state: "pending" } });
  for (const job of jobs) await holdForConfirmation(ctx, job);
  const withheld = await ctx.db.patch.findMany({ where: { boardSlug, status: "open", root: "" } });
  for (const { id } of withheld) {
    const note = "Its file did not come with the board.";
    await ctx.db.patch.updateMany({ where: { id }, data: { status: "dropped", note } });
    await resolveAttention(ctx, `patch:${id}`);
  }
  return [
    ...about(
      "Patches that must be proposed again, since their files did not come along",
      withheld.map((patch) => patch.target),
    ),
    ...about(
      "Running at the export, and queued again",
      running.map((card) => card.id),
    ),
    ...about("Landings that were called off, so their cards must be approved or landed again", calledOff),
    ...about(
      "Jobs that wait in the inbox to be confirmed",
      jobs.map((job) => job.name),
    ),
  ];
}

/** What the board relies on and an archive does not bring. */
export async function whatIsMissing(ctx: Context, manifest: Manifest, ids: Renumbering): Promise<string[]> {
  const { db } = ctx;
  const boardSlug = ids.board;
  const names = { select: { name: true } };
  const here = new Set(
    [...(await db.lane.findMany(names)), ...(await db.person.findMany(names))].map(({ name }) => name),
  );
  const assigned = await db.tally.findMany({ where: { boardSlug, status: UNFINISHED, count: { gt: 0 } } });
  const gates = new Set((await db.gate.findMany(names)).map(({ name }) => name));
  const forms = await db.form.findMany({ where: { boardSlug } });
  const withPaths = await db.card.count({
    where: { boardSlug, status: UNFINISHED, workspaceKind: { not: "scratch" }, repoName: null },
  });
  return [
    ...about(
      "Assignees that are no lane or person here",
      assigned.map(({ assignee }) => assignee).filter((name) => name !== "" && !here.has(name)),
    ),
    ...about("People with no account here, whose watches and views were dropped", ids.absentPeople),
    ...about("Variables to set again, since no value is exported", manifest.env_names),
    ...about("Jobs that need a new webhook secret", manifest.webhook_jobs),
    ...about(
      "Gates that its forms name, and that do not exist here",
      forms.flatMap((form) => formJson.gates.read(form)).filter((name) => !gates.has(name)),
    ),
    ...(withPaths > 0 ? [`Check the folders and repositories of ${plural(withPaths, "unfinished card")}.`] : []),
  ];
}

export function aboutRepositories(counterparts: Map<unknown, Counterpart>): string[] {
  const all = [...counterparts];
  return [
    ...about(
      "Repositories that have another name here",
      all.flatMap(([old, { name }]) => (name === old ? [] : `${old} is now ${name}`)),
    ),
    ...about(
      "Repositories that are new here, and need their settings and perhaps a path (`muster repos set NAME --location PATH`)",
      all.flatMap(([, { name, location, isNew }]) => (isNew ? `${name} at ${location}` : [])),
    ),
  ];
}

export function about(what: string, items: string[]): string[] {
  const all = [...new Set(items)];
  if (all.length === 0) return [];
  return [`${what}: ${all.slice(0, 20).join(", ")}${all.length > 20 ? ` and ${all.length - 20} more` : ""}.`];
}
