import type { EventKind } from "@/lib/model/events";
import { addSeconds, epoch } from "@/lib/model/time";
import { payloadOf } from "@/lib/platform/events";
import * as fixes from "./fixes";
import { recentEpisodes } from "./recent";
import { DAY_SECONDS, type Finding, type Survey } from "./survey";

const CARD_ID = /\bt_[0-9a-f]{8}\b/g;
const MAX_IDS = 10;
const LOOKUP_BATCH = 500;
const SETTLING_EVENTS: string[] = [
  "submitted",
  "completed",
  "review_requested",
  "edited",
  "assigned",
] satisfies EventKind[];

export async function hallucinatedCards(survey: Survey): Promise<Finding[]> {
  const episodes = await recentEpisodes(survey, ["completion_blocked_hallucination"], 30 * DAY_SECONDS, 1);
  const findings: Finding[] = [];
  for (const { card, first, last, count } of episodes) {
    const later = await survey.ctx.db.event.findMany({
      where: { cardId: card.id, boardSlug: card.boardSlug, id: { gt: last.id } },
      select: { kind: true },
    });
    if (later.some(({ kind }) => SETTLING_EVENTS.includes(kind))) continue;
    const ids = payloadOf("completion_blocked_hallucination", last).phantom_cards ?? [];
    findings.push({
      card,
      kind: "hallucinated_cards",
      severity: "error",
      title: "Its worker claimed cards that it did not create",
      detail: `A hand-off was refused for naming ${ids.join(", ")}, and none has been accepted since.`,
      actions: [fixes.comment(card), fixes.reassign(card)],
      first_seen_at: epoch(first.createdAt),
      last_seen_at: epoch(last.createdAt),
      count,
      run_id: last.runId,
      data: { phantom_ids: ids },
    });
  }
  return findings;
}

/** The one rule that reads finished cards, and only those of the last day, by an index on that time. */
export async function phantomReferences(survey: Survey): Promise<Finding[]> {
  const { db, now, actor } = survey.ctx;
  const cards = [
    ...(await survey.suspects(["review"])),
    ...(await survey.sample(["done"], { statusSince: { gte: addSeconds(now, -DAY_SECONDS) } })),
  ];
  const handoffs = await db.handoff.findMany({
    where: { id: { in: cards.flatMap((card) => card.handoffId ?? []) }, summary: { contains: "t_" } },
    select: { cardId: true, summary: true, runId: true, createdAt: true },
  });
  const idsIn = (summary: string | null): string[] => [...new Set(summary?.match(CARD_ID))].slice(0, MAX_IDS);
  const named = [...new Set(handoffs.flatMap(({ summary }) => idsIn(summary)))];
  const known = new Set<string>();
  for (let start = 0; start < named.length; start += LOOKUP_BATCH) {
    const where = { id: { in: named.slice(start, start + LOOKUP_BATCH) } };
    for (const { id, boardSlug } of await db.card.findMany({ where, select: { id: true, boardSlug: true } })) {
      if (!actor.boards || actor.boards.includes(boardSlug)) known.add(id);
    }
  }
  return handoffs.flatMap(({ cardId, summary, runId, createdAt }): Finding[] => {
    const card = cards.find(({ id }) => id === cardId);
    const ids = idsIn(summary).filter((id) => !known.has(id));
    if (!card || ids.length === 0) return [];
    return [
      {
        card,
        kind: "prose_phantom_refs",
        severity: "warning",
        title: "Its summary names cards that cannot be found",
        detail: `Work that it says was passed to ${ids.join(", ")} may never have been filed.`,
        actions: [card.status === "review" ? fixes.sendBack(card) : fixes.correctSummary(card)],
        first_seen_at: epoch(createdAt),
        run_id: runId,
        data: { phantom_refs: ids },
      },
    ];
  });
}
