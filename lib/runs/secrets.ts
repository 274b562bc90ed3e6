import { envOf } from "@/lib/cards/boards";
import { configOf } from "@/lib/model/lanes";
import { type Redactor, secretsIn } from "@/lib/model/redact";
import type { Context } from "@/lib/platform/context";

/**
 * A redactor for the secrets that a run's worker was given, so that they can be removed from what it writes to the
 * board.
 */
export async function redactorForRun(ctx: Context, runId: number): Promise<Redactor> {
  const run = await ctx.db.direct.get("Run", { id: runId });
  if (run.host === null) return ctx.app.redactor;
  const board = await ctx.db.direct.get("Board", { slug: run.boardSlug });
  const lane = await ctx.db.direct.one("Lane", { name: run.lane ?? "" });
  return ctx.app.redactor.with([...secretsIn(envOf(board)), ...secretsIn(lane ? configOf(lane).env : {})]);
}
