import { setImmediate as breathe } from "node:timers/promises";
import { type CardRow, reconsider } from "@/lib/cards";
import { inReadTransaction, inWriteTransaction } from "@/lib/platform/context";
import { cardsAtOddsWithParents } from "@/lib/platform/db";
import { closingEdges, type Edge } from "./cycles";
import { idHere } from "./ids";
import { type BoardImport, chunksOf } from "./session";
import { time } from "./values";

const keyOf = ({ parentId, childId }: Edge): string => `${parentId} ${childId}`;

/** Until its links arrive, a waiting card stays in todo, where nothing claims it. */
export async function carryLinks(job: BoardImport): Promise<void> {
  const fresh = await newLinks(job);
  job.counts.links.added = fresh.length;
  if (fresh.length === 0) return;
  const existing = await inReadTransaction(job, ({ db }) =>
    db.link.findMany({ where: { child: { boardSlug: job.slug } } }),
  );
  const gates = existing.filter(({ kind }) => kind === "gates");
  const closing = closingEdges(gates, fresh);
  for (const { parentId, childId } of closing) {
    job.notes.about(job.slug, childId)(
      "changed",
      `Waiting for ${parentId} would be a cycle, so the link is "related".`,
    );
  }
  if (job.dryRun) return;
  const present = new Set(existing.map(keyOf));
  for (const links of chunksOf(fresh)) {
    await inWriteTransaction(job, async ({ db, announce }) => {
      const absent = links.filter((link) => !present.has(keyOf(link)));
      await db.link.createMany({
        data: absent.map((link) => ({ ...link, kind: closing.has(link) ? "related" : "gates" })),
      });
      await db.importedItem.createMany({ data: links.map((link) => ({ kind: "link", key: keyOf(link), value: "" })) });
      announce();
    });
    await breathe();
  }
}

async function newLinks(job: BoardImport): Promise<Edge[]> {
  const { source, notes, slug } = job;
  const cards = new Set(source.ids);
  const fresh = new Map<string, Edge>();
  for (const pairs of chunksOf(source.links())) {
    const links = pairs.flatMap(([parent, child]) => {
      if (cards.has(parent) && cards.has(child) && parent !== child) {
        return [{ parent, child, edge: { parentId: idHere(job, parent), childId: idHere(job, child) } }];
      }
      notes.about(slug)("left_out", `The link from ${parent} to ${child}, which are not two cards of the board.`);
      return [];
    });
    const where = { kind: "link", key: { in: links.map(({ edge }) => keyOf(edge)) } };
    const records = await inReadTransaction(job, ({ db }) => db.importedItem.findMany({ where }));
    const known = new Set(records.map(({ key }) => key));
    job.counts.links.already += known.size;
    for (const { parent, child, edge } of links.filter(({ edge }) => !known.has(keyOf(edge)))) {
      fresh.set(keyOf(edge), edge);
      if (source.statusOf(parent) !== "archived" || time(source.task(parent).completed_at)) continue;
      if (["done", "archived"].includes(source.statusOf(child))) continue;
      const rule = "Here only success opens a dependency, so it waits until the two are unlinked.";
      notes.about(slug, edge.childId)("check", `Its parent ${edge.parentId} was archived unfinished. ${rule}`);
    }
  }
  return [...fresh.values()];
}

/** Moves each card that its parents, as they stand here, say belongs in todo or in its queue. */
export async function settleCards(job: BoardImport): Promise<void> {
  if (job.dryRun) return;
  const unsettled = await inReadTransaction(job, ({ db }) => cardsAtOddsWithParents(db, job.slug));
  for (const ids of chunksOf(unsettled, 50)) {
    await inWriteTransaction(job, async (ctx) => {
      for (const card of await ctx.db.card.findMany({ where: { id: { in: ids } } })) {
        const { status } = await reconsider(ctx, card as CardRow);
        if (status === card.status) continue;
        job.notes.about(job.slug, card.id)("changed", `Going by its parents, it is ${status}, not ${card.status}.`);
      }
    });
    await breathe();
  }
}
