import { consequenceOf } from "@/lib/cards";
import { handoffJson } from "@/lib/model/json-columns";
import type { ChangesView, CheckView } from "@/lib/model/views/history";
import type { Board, Card, Handoff } from "@/lib/platform/db";

const SMALL_DIFF = { files: 10, lines: 200 };

/** An exit code, or a file that exists, says nothing about whether the work is right. */
const REAL_CHECKS: CheckView["kind"][] = ["gate", "contract", "judge"];

/** Why a hand-off needs a look of its own. With no reason it is low-risk. */
export function risksOf(
  card: Pick<Card, "consequence" | "mark">,
  board: Board,
  handoff: Pick<Handoff, "checks" | "changes"> | undefined,
  proposes: boolean,
): string[] {
  const checks = handoff ? handoffJson.checks.read(handoff) : [];
  const changes = handoffJson.changes.read(handoff);
  const consequence = consequenceOf(card, board);
  return [
    proposes && "It changes a skill, memory or config",
    consequence !== "routine" && `Its consequence is ${consequence}`,
    card.mark !== null && `It is marked ${card.mark}`,
    checks.some((check) => check.passed !== true) && "Not every check passed",
    !checks.some((check) => REAL_CHECKS.includes(check.kind)) && "No gate or judge checked it",
    checks.some((check) => check.gate?.touched.length) && "It changes files that a gate names",
    Boolean(changes?.conflicts?.length) && "It conflicts with its target",
    Boolean(changes?.left_out?.length) && "Its worker left files that git ignores",
    changes !== null && isLarge(changes) && "Its diff is large",
    changes?.files.some((file) => file.added === null) && "It changes a binary file",
  ].filter((risk) => typeof risk === "string");
}

function isLarge({ truncated, file_count, files }: ChangesView): boolean {
  const lines = files.reduce((sum, { added, removed }) => sum + (added ?? 0) + (removed ?? 0), 0);
  return truncated || file_count > SMALL_DIFF.files || lines > SMALL_DIFF.lines;
}
