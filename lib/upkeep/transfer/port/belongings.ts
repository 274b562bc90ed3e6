import { noteOnCard } from "@/lib/cards";
import type { WriteContext } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { rewriteJson } from "../rewrite-json";

/** Copies a card's comments, files, hand-offs with their commits, and intents. Its runs stay behind, with their logs and spend. */
export async function copyBelongings(ctx: WriteContext, source: Card, copy: Card): Promise<void> {
  const { db } = ctx;
  const ofSource = { where: { cardId: source.id }, orderBy: { id: "asc" } } as const;
  const onCopy = { id: undefined, cardId: copy.id, runId: null };

  for (const comment of await db.comment.findMany(ofSource)) {
    await db.comment.createMany({ data: { ...comment, ...onCopy, move: null, readByRunId: null, readAt: null } });
    // The timeline pairs each comment with an event. These are old news, so no subscriber is told.
    const { author: actor, createdAt } = comment;
    await db.event.createMany({
      data: { kind: "commented", boardSlug: copy.boardSlug, cardId: copy.id, actor, createdAt },
    });
  }

  // Files are stored by their hash, so both cards' rows name the same bytes.
  const files = new Map<unknown, number>();
  for (const file of await db.attachment.findMany({ ...ofSource, where: { cardId: source.id, removedAt: null } })) {
    files.set(file.id, (await db.attachment.create({ data: { ...file, ...onCopy }, select: { id: true } })).id);
  }
  const withFiles = (json: string): string =>
    rewriteJson(json, (key, value) =>
      key === "attachment_id" || key === "diff_id" ? (files.get(value) ?? null) : value,
    );

  for (const handoff of await db.handoff.findMany(ofSource)) {
    const evidence = {
      artifacts: withFiles(handoff.artifacts),
      changes: handoff.changes && withFiles(handoff.changes),
    };
    const { id } = await db.handoff.create({ data: { ...handoff, ...onCopy, ...evidence }, select: { id: true } });
    if (handoff.id === source.handoffId) await db.card.updateMany({ where: { id: copy.id }, data: { handoffId: id } });
    // Children start from what landed, and a revert takes it back.
    for (const landing of await db.landing.findMany({
      where: { cardId: source.id, handoffId: handoff.id, status: "landed" },
    }))
      await db.landing.createMany({ data: { ...landing, ...onCopy, handoffId: id } });
  }
  for (const parcel of await db.parcel.findMany(ofSource))
    await db.parcel.createMany({ data: { ...parcel, id: undefined, cardId: copy.id } });

  const intents = await db.intent.findMany(ofSource);
  if (intents.length > 0) await db.intent.createMany({ data: intents.map((intent) => ({ ...intent, ...onCopy })) });

  // Whoever reads one board may not see the other, so the events do not name it.
  await noteOnCard(ctx, source, { event: "ported_out" });
}
