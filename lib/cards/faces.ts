import { LOCAL_HOST } from "@/lib/model/access";
import { clip } from "@/lib/model/format";
import { cardJson } from "@/lib/model/json-columns";
import type { Status } from "@/lib/model/statuses";
import { epoch } from "@/lib/model/time";
import type { CardFace } from "@/lib/model/views/card";
import type { Context } from "@/lib/platform/context";
import type { Card, Prisma } from "@/lib/platform/db";
import { storedGates } from "./checks";
import { loadRepositoryParts } from "./landing-faces";
import { BRIEF_COLUMNS } from "./store";
import { isCancelled, toCardBrief, toHoldView } from "./view";
import { VITAL_COLUMNS, withVitals } from "./vitals";

const FACE_COLUMNS = {
  ...BRIEF_COLUMNS,
  seq: true,
  boardSlug: true,
  priority: true,
  tenant: true,
  createdBy: true,
  statusSince: true,
  reference: true,
  reviewer: true,
  mark: true,
  landing: true,
  targetBranch: true,
  repoName: true,
  breaker: true,
  currentRunId: true,
  stoppingRunId: true,
  holdKind: true,
  holdReason: true,
  holdClearer: true,
  holdNeedsPerson: true,
  blockCounts: true,
  wakeAt: true,
  notBefore: true,
  lastError: true,
  workspaceHost: true,
  hostLabels: true,
  gates: true,
} as const;

const REASON_CHARACTERS = 500;

type FaceQuery = Pick<Prisma.CardFindManyArgs, "where" | "orderBy" | "take" | "skip">;

/** The faces of the cards that the queries find, in their order. The caller keeps the queries to what the actor sees. */
export async function loadFaces(ctx: Context, ...queries: FaceQuery[]): Promise<CardFace[]> {
  const pages = await Promise.all(queries.map((query) => ctx.db.card.findMany({ ...query, select: FACE_COLUMNS })));
  const cards = pages.flat();
  const waiting = cards.filter((card) => card.status === "todo" || card.status === "review").map((card) => card.id);
  const waits = await loadWaits(ctx, waiting);
  const runs = await loadRuns(
    ctx,
    cards.flatMap((card) => card.currentRunId ?? []),
  );
  const ownWork = await loadOwnWork(ctx, cards);
  const patching = await loadPatching(ctx, cards);
  const repositoryParts = await loadRepositoryParts(ctx, cards);
  return cards.map((card) => {
    const hold = toHoldView(card);
    const wait = waits.get(card.id);
    const run = runs.get(card.currentRunId ?? 0);
    return {
      id: card.id,
      seq: card.seq,
      board: card.boardSlug,
      title: toCardBrief(card).title,
      status: card.status as Status,
      priority: card.priority,
      assignee: card.assignee,
      tenant: card.tenant,
      created_by: card.createdBy,
      status_since: epoch(card.statusSince),
      ...(card.reference && { reference: true }),
      ...(isCancelled(card) && { cancelled: true }),
      ...(card.hiddenAt && { hidden: true }),
      ...(card.stoppingRunId !== null && { stopping: true }),
      ...(card.reviewer !== null && !ownWork.has(card.id) && { reviewer: card.reviewer }),
      ...(patching.has(card.id) && { has_patches: true }),
      ...(card.mark !== null && { mark: card.mark }),
      ...repositoryParts(card),
      ...(card.breaker !== null && { breaker: cardJson.breaker.read(card)?.name }),
      ...(hold && { hold: { ...hold, reason: clip(hold.reason, REASON_CHARACTERS) } }),
      ...(card.wakeAt && { wake_at: epoch(card.wakeAt) }),
      ...(card.notBefore && {
        retry: { at: epoch(card.notBefore), error: card.lastError && clip(card.lastError, REASON_CHARACTERS) },
      }),
      ...(wait && { waiting_on: wait }),
      ...(run && { run }),
      ...((card.status === "ready" || card.status === "review") && placementOf(card)),
    };
  });
}

export function placementOf(card: Pick<Card, "workspaceHost" | "hostLabels" | "gates">): Pick<CardFace, "placement"> {
  const gates = storedGates(card).map(({ name }) => name);
  const placement = {
    ...(card.workspaceHost !== null && { host: card.workspaceHost }),
    ...(card.hostLabels !== null && { labels: cardJson.hostLabels.read(card) }),
    ...(gates.length > 0 && { gates }),
  };
  return Object.keys(placement).length > 0 ? { placement } : {};
}

/** Cards in review whose named reviewer handed off work on them, and so will never be the one to decide. */
async function loadOwnWork(ctx: Context, cards: Pick<Card, "id" | "status" | "reviewer">[]): Promise<Set<string>> {
  const named = new Map(
    cards.filter((card) => card.status === "review" && card.reviewer).map((card) => [card.id, card.reviewer]),
  );
  if (named.size === 0) return new Set();
  const handoffs = await ctx.db.handoff.findMany({
    where: { cardId: { in: [...named.keys()] } },
    select: { cardId: true, submittedBy: true },
  });
  return new Set(
    handoffs.filter(({ cardId, submittedBy }) => named.get(cardId) === submittedBy).map(({ cardId }) => cardId),
  );
}

/** Cards in review whose approval would write patches. */
async function loadPatching(ctx: Context, cards: Pick<Card, "id" | "status">[]): Promise<Set<string | null>> {
  const ids = cards.filter((card) => card.status === "review").map((card) => card.id);
  if (ids.length === 0) return new Set();
  const open = await ctx.db.patch.findMany({
    where: { cardId: { in: ids }, status: "open" },
    select: { cardId: true },
  });
  return new Set(open.map(({ cardId }) => cardId));
}

async function loadWaits(ctx: Context, childIds: string[]): Promise<Map<string, CardFace["waiting_on"]>> {
  const waits = new Map<string, CardFace["waiting_on"]>();
  if (childIds.length === 0) return waits;
  const links = await ctx.db.link.findMany({
    where: { childId: { in: childIds }, kind: "gates", parent: { completedAt: null } },
    select: { childId: true, parent: { select: BRIEF_COLUMNS } },
  });
  for (const link of links) {
    const known = waits.get(link.childId);
    const parent = toCardBrief(link.parent);
    // A cancelled parent is the one to name: it will never clear by itself.
    const first = known && !parent.cancelled ? known.first : { ...parent, title: clip(parent.title, 80) };
    waits.set(link.childId, { count: (known?.count ?? 0) + 1, first });
  }
  return waits;
}

async function loadRuns(ctx: Context, ids: number[]): Promise<Map<number, CardFace["run"]>> {
  if (ids.length === 0) return new Map();
  const runs = await ctx.db.run.findMany({
    where: { id: { in: ids } },
    select: { ...VITAL_COLUMNS, claimedBy: true, host: true, judgeErrors: true },
  });
  return new Map(
    (await withVitals(ctx, runs)).map((run) => [
      run.id,
      {
        id: run.id,
        phase: run.phase,
        claimed_by: run.claimedBy,
        ...(run.host !== null && run.host !== LOCAL_HOST && { host: run.host }),
        activity: run.line,
        ...(run.phase === "judging" && run.judgeErrors > 0 && { judge_down: true as const }),
        asking: run.asking,
        silent_since: run.silentSince,
      },
    ]),
  );
}
