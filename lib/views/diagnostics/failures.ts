import { policyOf } from "@/lib/cards/boards";
import { firstLine, plural } from "@/lib/model/format";
import { costsAttempt, FAULTS, type Outcome } from "@/lib/model/outcomes";
import { epoch } from "@/lib/model/time";
import * as fixes from "./fixes";
import type { Finding, Survey } from "./survey";

const CRASH_LIMIT = 2;

/** repeated_failures, or else repeated_crashes. Unblocking resets a card's counter, so the streak is read from its runs. */
export async function repeatedFailures(survey: Survey): Promise<Finding[]> {
  const { db } = survey.ctx;
  const cards = await survey.suspects(["ready", "running", "blocked", "review"], { lastError: { not: null } });
  if (cards.length === 0) return [];
  const boards = await db.board.findMany({ where: { slug: { in: survey.boards } } });
  const limits = new Map(boards.map((board) => [board.slug, policyOf(board).failure_limit]));
  const runs = await db.run.findMany({
    where: { cardId: { in: cards.map((card) => card.id) } },
    select: { id: true, cardId: true, outcome: true, endedAt: true, startedAt: true },
  });
  const counted = runs.filter(({ outcome }) => outcome && costsAttempt(outcome as Outcome)).sort((a, b) => b.id - a.id);

  return cards.flatMap((card): Finding[] => {
    const own = counted.filter((run) => run.cardId === card.id);
    const limit = card.maxRetries ?? limits.get(card.boardSlug) ?? CRASH_LIMIT;
    const atLimit = card.failures >= Math.max(1, limit);
    const outcomes: readonly (string | null)[] = atLimit ? FAULTS : ["crashed"];
    const end = own.findIndex((run) => !outcomes.includes(run.outcome));
    const streak = end < 0 ? own : own.slice(0, end);
    const [last, first] = [streak[0], streak.at(-1)];
    if (!last || !first || (!atLimit && streak.length < CRASH_LIMIT)) return [];
    const threshold = atLimit ? limit : CRASH_LIMIT;
    return [
      {
        card,
        kind: atLimit ? "repeated_failures" : "repeated_crashes",
        severity: streak.length >= 2 * threshold ? "critical" : "error",
        title: `${plural(streak.length, "run")} ${atLimit ? "failed" : "crashed"}${streak.length > 1 ? " in a row" : ""}`,
        detail: `The last error: ${firstLine(card.lastError ?? "unknown", 300)}`,
        actions: [...(card.status === "blocked" ? [fixes.retry(card)] : []), fixes.reassign(card)],
        first_seen_at: epoch(first.endedAt ?? first.startedAt),
        last_seen_at: epoch(last.endedAt ?? last.startedAt),
        count: streak.length,
        run_id: last.id,
        data: { threshold, last_outcome: last.outcome },
      },
    ];
  });
}
