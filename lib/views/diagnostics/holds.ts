import { isRefusal } from "@/lib/model/errors";
import { firstLine, formatAge } from "@/lib/model/format";
import { addSeconds, epoch } from "@/lib/model/time";
import { modelFor } from "@/lib/platform/llm";
import * as fixes from "./fixes";
import { recentEpisodes } from "./recent";
import { DAY_SECONDS, type Finding, type Survey } from "./survey";

const CYCLE_LIMIT = 3;

export async function stuckInBlocked(survey: Survey): Promise<Finding[]> {
  const { now } = survey.ctx;
  const dayAgo = addSeconds(now, -DAY_SECONDS);
  const cards = await survey.suspects(["blocked"], { statusSince: { lte: dayAgo } });
  const comments = await survey.ctx.db.comment.groupBy({
    by: ["cardId"],
    where: { cardId: { in: cards.map((card) => card.id) } },
    _max: { createdAt: true },
  });
  const discussed = new Set(
    comments.flatMap(({ cardId, _max }) => ((_max.createdAt ?? dayAgo) > dayAgo ? cardId : [])),
  );
  return cards
    .filter((card) => !discussed.has(card.id))
    .map((card) => ({
      card,
      kind: "stuck_in_blocked",
      severity: "warning",
      title: `Blocked for ${formatAge(epoch(now) - epoch(card.statusSince))}, with no word for a day`,
      detail: `It is held: ${firstLine(card.holdReason ?? "no reason was given", 300)}`,
      actions: [fixes.answer(card), fixes.comment(card), fixes.cancel(card)],
    }));
}

export async function blockCycling(survey: Survey): Promise<Finding[]> {
  // The first block is no repeat.
  const episodes = await recentEpisodes(survey, ["blocked", "block_loop_detected"], DAY_SECONDS, CYCLE_LIMIT + 1);
  return episodes.map(({ card, first, last, count }) => ({
    card,
    kind: "block_unblock_cycling",
    severity: "warning",
    title: `Blocked again ${count - 1} times in a day`,
    detail: "Unblocking has not removed the cause. Give it what it lacks, or give it to a lane that can do it.",
    actions: [card.status === "blocked" ? fixes.answer(card) : fixes.comment(card), fixes.reassign(card)],
    first_seen_at: epoch(first.createdAt),
    last_seen_at: epoch(last.createdAt),
    count: count - 1,
    run_id: last.runId,
  }));
}

export async function triageWithoutModel(survey: Survey): Promise<Finding[]> {
  if (await hasPlanningModel(survey)) return [];
  return (await survey.suspects(["triage"])).map((card) => ({
    card,
    kind: "triage_aux_unavailable",
    severity: "warning",
    title: "In triage, with no model to specify or decompose it",
    detail: "It stays there until someone releases it. An admin can add a model in Settings.",
    actions: [fixes.promote(card)],
  }));
}

async function hasPlanningModel({ ctx }: Survey): Promise<boolean> {
  for (const role of ["specify", "decompose"] as const) {
    const model = await modelFor(ctx, role).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
    if (model) return true;
  }
  return false;
}
