import { messageOf, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { boardJson, importedBoardJson } from "@/lib/model/json-columns";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { type Context, inReadTransaction, inWriteTransaction } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { type BoardPlace, readJson } from "./layout";
import { type BoardImport, chunksOf, type Import, prefixed } from "./session";
import type { Source } from "./source";
import { HERMES, isMapping, label, type Mapping, text, time } from "./values";

const PAUSE_REASON = "Imported from Hermes. Resume it once Hermes has stopped working on it";

/** The board here that takes a source's cards, or null if it has none and its name is taken. Never another's. */
export function chooseBoard(job: Import, place: BoardPlace, source: Source): Promise<string | null> {
  return inReadTransaction(job, async (ctx) => {
    const former = place.formerSlug && prefixed(job, place.formerSlug);
    if (former && (await cameFrom(ctx, former, source))) return former;
    const slug = prefixed(job, place.slug);
    if (!field.boardSlug.safeParse(slug).success) {
      throw new Refusal("invalid", `"${slug}" cannot be a board's name: it takes 1 to 64 letters, digits, - or _.`);
    }
    if (await mayFill(ctx, slug, source)) return slug;
    if (source.ids.length === 0) return null;
    throw taken(slug);
  });
}

function taken(slug: string): Refusal {
  return new Refusal(
    "conflict",
    `The board "${slug}" is taken by Muster's own work or by another source, and boards are never merged. ` +
      "Give a prefix to bring this one in beside it.",
    { field: "prefix", flag: "--prefix" },
  );
}

async function mayFill(ctx: Context, slug: string, source: Source): Promise<boolean> {
  if (!(await ctx.db.board.findUnique({ where: { slug } }))) return true;
  if (await ctx.db.card.findFirst({ where: { boardSlug: slug }, select: { id: true } })) {
    return cameFrom(ctx, slug, source);
  }
  return slug === DEFAULT_BOARD || (await recordOf(ctx, slug)) !== null;
}

function recordOf(ctx: Context, key: string): Promise<{ value: string } | null> {
  return ctx.db.importedItem.findUnique({ where: { kind_key: { kind: "board", key } } });
}

/** A source is known by a card with the same id and time of creation, unless its history has gone another way. */
async function cameFrom(ctx: Context, boardSlug: string, source: Source): Promise<boolean> {
  const record = await recordOf(ctx, boardSlug);
  if (!record) return false;
  const then = importedBoardJson.value.read(record);
  const now = then && source.landmark(then.row);
  if (then && now && now.digest !== then.digest) return false;
  for (const ids of chunksOf(source.ids)) {
    const known = await ctx.db.importedCard.findMany({
      where: { boardSlug, sourceId: { in: ids } },
      select: { sourceId: true, cardId: true },
    });
    for (const { sourceId, cardId } of known) {
      const createdAt = time(source.task(sourceId).created_at) ?? undefined;
      if (await ctx.db.card.count({ where: { id: cardId, createdAt } })) return true;
    }
  }
  return false;
}

/** Makes the board, paused. One that an earlier import made stays as it is. */
export async function openBoard(job: BoardImport): Promise<{ paused: boolean; archived: boolean }> {
  const { slug, source } = job;
  const settings = settingsOf(job);
  job.workdir = settings.defaultWorkdir;
  const earlier = await inReadTransaction(job, async (ctx) =>
    (await recordOf(ctx, slug)) ? ctx.db.board.findUnique({ where: { slug } }) : null,
  );
  if (!job.dryRun) {
    await inWriteTransaction(job, async (ctx) => {
      if (!(await mayFill(ctx, slug, source))) throw taken(slug);
      const item = { kind: "board", key: slug };
      const value = importedBoardJson.value.write(source.landmark());
      await ctx.db.importedItem.upsert({ where: { kind_key: item }, create: { ...item, value }, update: { value } });
      if (earlier) return;
      const update = { ...settings, pausedAt: ctx.now, pausedUntil: null, pauseReason: PAUSE_REASON };
      const create = {
        slug,
        name: slug,
        policy: boardJson.policy.write({}),
        env: boardJson.env.write({}),
        createdAt: ctx.now,
        ...update,
      };
      await ctx.db.board.upsert({ where: { slug }, create, update });
      await appendEvent(ctx, { kind: "board_imported", boardSlug: slug, payload: { from: HERMES } });
    });
  }
  return { paused: !earlier || earlier.pausedAt !== null, archived: Boolean((earlier ?? settings).archivedAt) };
}

function settingsOf(job: BoardImport): Partial<Board> {
  const metadata = metadataOf(job);
  const name = label(metadata.name, 120);
  const archived = (metadata.archived === true || job.place.formerSlug) && job.slug !== DEFAULT_BOARD;
  return given({
    name: name ? name + (job.prefix ? ` (${job.prefix})` : "") : undefined,
    description: text(metadata.description) || undefined,
    icon: label(metadata.icon, 16) ?? undefined,
    color: label(metadata.color)?.match(/^#[\da-f]{3,8}$/i)?.[0],
    defaultWorkdir: field.absolutePath.safeParse(metadata.default_workdir).data,
    createdAt: time(metadata.created_at) ?? undefined,
    archivedAt: archived ? job.app.clock.now() : undefined,
  });
}

function metadataOf({ layout, place, notes, slug }: BoardImport): Mapping {
  try {
    const metadata = readJson(layout.root, place.metadata) ?? {};
    if (isMapping(metadata)) return metadata;
    throw new Error(`${place.metadata} is not a JSON object.`);
  } catch (error) {
    notes.about(slug)("left_out", `The board's name and settings. ${messageOf(error)}`);
    return {};
  }
}
