import { rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { parseZone } from "@/lib/model/schedules";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { type BoardReport, IMPORTED_THINGS, type ImportReport, importReport } from "@/lib/model/views/import";
import { inReadTransaction, task } from "@/lib/platform/context";
import { randomHex } from "@/lib/platform/system/random";
import { chooseBoard, openBoard } from "./boards";
import { carryCards } from "./cards";
import { chooseIds, idHere } from "./ids";
import { carryJobs } from "./jobs";
import { type BoardPlace, findLayout, requireWithin } from "./layout";
import { carryLinks, settleCards } from "./links";
import { Notes } from "./notes";
import { findProfiles, proposeLanes } from "./profiles";
import type { BoardImport, Import } from "./session";
import { Source } from "./source";
import { label } from "./values";

export const importHermes = task({
  summary: "Import a Hermes home, or one kanban.db, from a folder on the server",
  route: "POST /imports/hermes",
  access: ["install"],
  input: z.strictObject({
    path: field.absolutePath,
    prefix: field.boardSlug.optional().describe("Goes before each board's name, as in PREFIX-default"),
    timezone: field.label.optional().describe("Of the jobs' schedules; omitted, the one in Hermes' config.yaml"),
    dry_run: z.boolean().default(false),
  }),
  output: importReport,
  async run(scope, { path, prefix, timezone, dry_run }) {
    const zone = timezone && parseZone(timezone);
    const job: Import = { ...scope, layout: findLayout(path), prefix, dryRun: dry_run, notes: new Notes() };
    const profiles = findProfiles(job);
    const { boards, allRead } = await carryBoards(job);
    const lanes = await proposeLanes(job, profiles);
    const board = boards.find(({ archived }) => !archived)?.board ?? DEFAULT_BOARD;
    const stores: (ImportReport["jobs"] | null)[] = [];
    for (const profile of profiles) {
      stores.push(await carryJobs({ ...job, profile, board, timezone: zone ?? profile.timezone ?? undefined }));
    }
    const jobs = stores.flatMap((store) => store ?? []);
    const countsMatch = boards.every(({ counts }) => Object.values(counts).every(({ missing }) => missing === 0));
    const complete = allRead && countsMatch && !stores.includes(null);
    const { kept: notes, dropped: more_notes } = job.notes;
    return { source: job.layout.root, dry_run, complete, boards, lanes, jobs, notes, more_notes };
  },
});

async function carryBoards(job: Import): Promise<{ boards: BoardReport[]; allRead: boolean }> {
  const scratch = job.app.home.path("tmp", `import-${randomHex(6)}`);
  const places = job.layout.boards;
  const opened: { place: BoardPlace; source: Source }[] = [];
  try {
    for (const [index, place] of places.entries()) {
      try {
        const file = place.database && requireWithin(job.layout.root, place.database);
        opened.push({ place, source: await Source.open(file, join(scratch, String(index))) });
      } catch (error) {
        if (!isRefusal(error) || places.length === 1) throw error;
        job.notes.about(place.slug)("left_out", `The whole board. ${error.message}`);
      }
    }
    // Every name is checked before anything is written.
    const chosen: BoardImport[] = [];
    for (const { place, source } of opened) {
      const slug = await chooseBoard(job, place, source);
      if (chosen.some((other) => other.slug === slug)) {
        throw new Refusal("conflict", `Two boards in ${job.layout.root} are both "${slug}". Rename one's folder.`);
      }
      if (slug) chosen.push({ ...job, place, source, slug, counts: countsOf(source), renamed: new Map() });
      else job.notes.about(place.slug)("left_out", "The board, which is empty, and whose name is taken here.");
    }
    const ids = new Set<string>();
    const boards: BoardReport[] = [];
    for (const board of chosen) boards.push(await carryBoard(board, ids));
    return { boards, allRead: opened.length === places.length };
  } finally {
    for (const { source } of opened) source.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

function countsOf(source: Source): BoardReport["counts"] {
  const entries = IMPORTED_THINGS.map((thing) => [
    thing,
    { source: thing === "logs" ? 0 : source.count(thing), added: 0, already: 0, missing: 0 },
  ]);
  return Object.fromEntries(entries) as BoardReport["counts"];
}

async function carryBoard(job: BoardImport, ids: Set<string>): Promise<BoardReport> {
  const { slug, source, counts, notes } = job;
  const state = await openBoard(job);
  await chooseIds(job, ids);
  await carryCards(job);
  await carryLinks(job);
  await settleCards(job);
  await compareCounts(job);

  source.noteLeftovers(notes.about(slug));
  for (const { task_id, platform, chat_id } of source.subscriptions()) {
    const message = `Its subscription for ${label(platform)}:${label(chat_id)}. Renew it with muster notify-subscribe.`;
    notes.about(slug, idHere(job, label(task_id) ?? ""))("left_out", message);
  }
  if (!state.paused && !state.archived && counts.cards.added > 0) {
    notes.about(slug)("check", "The board has been resumed since the last import, so its new cards can start at once.");
  }
  return { board: slug, source_board: job.place.slug, ...state, counts, renamed: Object.fromEntries(job.renamed) };
}

/** Goes by what the database holds as well as by what was meant to be written. */
async function compareCounts({ slug: boardSlug, counts, ...job }: BoardImport): Promise<void> {
  const ofCards = { where: { card: { boardSlug } } };
  const stored: Partial<Record<string, number>> = job.dryRun
    ? {}
    : await inReadTransaction(job, async ({ db }) => ({
        cards: await db.card.count({ where: { boardSlug } }),
        runs: await db.run.count({ where: { boardSlug } }),
        events: await db.event.count({ where: { boardSlug } }),
        comments: await db.comment.count(ofCards),
        attachments: await db.attachment.count(ofCards),
      }));
  for (const [thing, count] of Object.entries(counts)) {
    count.missing = count.source - Math.min(count.added + count.already, stored[thing] ?? Number.POSITIVE_INFINITY);
  }
}
