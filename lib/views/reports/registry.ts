import { z } from "zod";
import { listJobs } from "@/lib/automation/jobs";
import { addComment, type CardRow, cancelCard, editFields, insertCard, loadCard, newCard } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { plural } from "@/lib/model/format";
import { jobPath } from "@/lib/model/job-words";
import type { JobView } from "@/lib/model/views/jobs";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { inline, listing, paragraphs, reportView } from "./text";

/** The cards are found by their idempotency keys, which are unique on a board, so none is ever made twice. */
const KEY = "job-registry:";
const AFTER_KEYS = "job-registry;";
const ROLL_UP = `${KEY}all`;
const PAUSED = "- State: paused";
const FOOTER = "The job registry keeps this card current, and overwrites edits.";

export const registryReport = write({
  summary: "Keep a reference card for each of a board's jobs, and report those that are paused",
  route: "POST /boards/{board}/reports/jobs",
  access: ["route"],
  input: z.strictObject({ board: field.boardSlug }),
  output: reportView.extend({ roll_up: z.string(), cards: z.record(z.string(), z.string()).describe("By job") }),
  async run(ctx, { board: boardSlug }) {
    const board = await loadOpenBoard(ctx, boardSlug);
    const jobs = (await listJobs.run(ctx, { board: boardSlug })).filter(({ state }) => state !== "completed");
    const cards: Record<string, string> = {};
    for (const job of jobs) {
      const { card, before } = await keepCard(ctx, board, KEY + job.id, `Job: ${job.name}`, describeJob(job));
      cards[job.id] = card.id;
      if (job.state === "paused" && !before?.startsWith(PAUSED)) await tellOwner(ctx, card, job);
    }
    await archiveOthers(ctx, boardSlug, new Set([ROLL_UP, ...jobs.map(({ id }) => KEY + id)]));

    const paused = jobs.filter(({ state }) => state === "paused");
    const line = (job: JobView): string => `${cards[job.id]} ${inline(job.name)}`;
    const flags = listing(
      `Paused: ${paused.length} of ${plural(jobs.length, "job")}`,
      paused.map((job) => `For ${ownerOf(job)}: ${line(job)}. ${inline(job.paused_reason ?? "No reason was given")}`),
    );
    const all = listing(
      "All jobs",
      jobs.map((job) => `${line(job)}: ${job.state}. ${job.plan.when}`),
    );
    const body = paragraphs(flags, all || "This board has no jobs.", FOOTER);
    const { card } = await keepCard(ctx, board, ROLL_UP, "Job registry", body);
    return { text: flags, roll_up: card.id, cards };
  },
});

function ownerOf(job: JobView): string {
  return job.owner ?? job.created_by;
}

/** Leaves out the last and next runs, or every card would be rewritten every time. */
function describeJob(job: JobView): string {
  const facts = [
    `- State: ${job.state}${job.state === "paused" && job.paused_reason ? ` (${inline(job.paused_reason, 300)})` : ""}`,
    `- Owner: ${ownerOf(job)}`,
    `- When: ${job.plan.when}`,
    `- Reports: ${job.plan.where}`,
    `- Runs and output: [${job.id}](${jobPath(job.id)})`,
  ];
  return paragraphs(facts.join("\n"), job.plan.what.replace(/^/gm, "    "), FOOTER);
}

async function keepCard(
  ctx: WriteContext,
  board: Board,
  key: string,
  title: string,
  body: string,
): Promise<{ card: CardRow; before: string | null }> {
  const known = await ctx.db.card.count({ where: { boardSlug: board.slug, idempotencyKey: key } });
  const { card } = await insertCard(ctx, board, newCard.parse({ title, body, reference: true, idempotency_key: key }));
  if (!card.reference) throw new Refusal("conflict", `${card.id} has the registry's key ${key}. Archive that card.`);
  return { card: await editFields(ctx, card, board, { title, body }), before: known ? card.body : null };
}

/** A mention puts it in the owner's own inbox. */
async function tellOwner(ctx: WriteContext, card: CardRow, job: JobView): Promise<void> {
  const body = `@${ownerOf(job)} this job is paused. Resume it with \`muster cron resume ${job.id}\`, or remove it.`;
  await addComment(ctx, card, { body, authorLabel: "job registry" });
}

async function archiveOthers(ctx: WriteContext, boardSlug: string, kept: Set<string>): Promise<void> {
  const cards = await ctx.db.card.findMany({
    where: { boardSlug, idempotencyKey: { gte: KEY, lt: AFTER_KEYS }, reference: true },
    select: { id: true, idempotencyKey: true },
  });
  for (const { id } of cards.filter(({ idempotencyKey }) => !kept.has(idempotencyKey ?? ""))) {
    await cancelCard(ctx, await loadCard(ctx, { id }), "archive", "Its job has ended or was removed.");
  }
}
