import { Refusal } from "@/lib/model/errors";
import type { Queue } from "@/lib/model/statuses";
import type { CardBrief } from "@/lib/model/views/card";
import type { Context, WriteContext } from "@/lib/platform/context";
import { unfinishedParents, waitingChildren } from "@/lib/platform/db";
import { closeSwarms } from "./close-swarms";
import { annotateCard, moveCard } from "./move";
import type { CardRow } from "./store";
import { toCardBrief } from "./view";

/** The parents that have not succeeded. A cancelled one stays here for good. */
export async function openParents(ctx: Context, cardId: string): Promise<CardBrief[]> {
  return (await unfinishedParents(ctx.db, cardId)).map(toCardBrief);
}

export async function requireOpenGate(ctx: Context, card: CardRow): Promise<void> {
  const parents = await openParents(ctx, card.id);
  if (parents.length === 0) return;
  const named = parents.slice(0, 5).map((parent) => `${parent.id} (${parent.cancelled ? "cancelled" : parent.status})`);
  throw new Refusal("conflict", `${card.id} waits for ${named.join(", ")}. Finish or unlink what it waits for.`, {
    cards: parents.map((parent) => parent.id),
  });
}

/** Where a card goes when it is set free: to its queue, or to todo while a parent is unfinished. */
export async function landing<To extends Queue>(ctx: Context, card: CardRow, queue: To): Promise<To | "todo"> {
  return (await openParents(ctx, card.id)).length === 0 ? queue : "todo";
}

/** After a success: opens each waiting child that has no other unfinished parent, and closes a swarm that is over. */
export async function releaseChildren(ctx: WriteContext, parentId: string): Promise<void> {
  for (const child of await waitingChildren(ctx.db, parentId)) await reconsider(ctx, child as CardRow);
  await closeSwarms(ctx, parentId);
}

/** After a cancellation: the children keep waiting, and say why. */
export async function flagChildren(ctx: WriteContext, parentId: string): Promise<void> {
  const links = await ctx.db.link.findMany({
    where: { parentId, kind: "gates", child: { status: { notIn: ["done", "archived"] } } },
    select: { child: true },
  });
  for (const { child } of links) {
    await annotateCard(ctx, child as CardRow, {
      event: "parent_cancelled",
      payload: { parent: parentId },
      set: { orphaned: true },
    });
  }
}

/** Whether a card goes to its queue, when these are the parents that it still waits for. */
export function opensWith(card: { status: string; reference?: boolean }, parents: CardBrief[]): boolean {
  return card.status === "todo" && !card.reference && parents.length === 0;
}

/** Brings a card into line with its parents, after one of them or a link has changed. */
export async function reconsider(ctx: WriteContext, stale: CardRow): Promise<CardRow> {
  const parents = await openParents(ctx, stale.id);
  const cancelled = parents.find((parent) => parent.cancelled);
  let card = stale;
  if (card.orphaned !== (cancelled !== undefined)) {
    card = await annotateCard(ctx, card, {
      ...(cancelled
        ? { event: "parent_cancelled", payload: { parent: cancelled.id } }
        : { event: "cancelled_parent_dropped" }),
      set: { orphaned: cancelled !== undefined },
    });
  }
  if (opensWith(card, parents)) {
    return moveCard(ctx, card, { move: "open", to: card.queue, event: "promoted" });
  }
  if (card.status === "ready" && parents[0]) {
    return moveCard(ctx, card, {
      move: "wait_for_parent",
      to: "todo",
      event: "dependency_wait",
      payload: { parent: parents[0].id },
    });
  }
  return card;
}
