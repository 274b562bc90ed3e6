import { seesBoard } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { boardJson } from "@/lib/model/json-columns";
import { type BoardPolicy, DEFAULT_POLICY } from "@/lib/model/policy";
import { secretNames } from "@/lib/model/secrets";
import type { Status } from "@/lib/model/statuses";
import { epoch } from "@/lib/model/time";
import type { BoardView, PauseView, StatusCounts } from "@/lib/model/views/fleet";
import { boardScope, type Context } from "@/lib/platform/context";
import type { Board, Tally } from "@/lib/platform/db";

/** A board that the actor may not see is answered exactly as one that does not exist. */
export async function loadBoard(ctx: Context, slug: string): Promise<Board> {
  const board = seesBoard(ctx.actor, slug) ? await ctx.db.direct.one("Board", { slug }) : null;
  if (!board) throw new Refusal("not_found", `There is no board "${slug}".`, { field: "board" });
  return board;
}

export async function loadOpenBoard(ctx: Context, slug: string): Promise<Board> {
  const board = await loadBoard(ctx, slug);
  requireOpenBoard(board);
  return board;
}

export function requireOpenBoard(board: Board): void {
  if (board.archivedAt) {
    throw new Refusal(
      "conflict",
      `The board "${board.slug}" is archived, and can only be read. Restore it to change it.`,
    );
  }
}

/** The one board asked for, or else every unarchived board that the actor sees. */
export async function openBoardSlugs(ctx: Context, only?: string): Promise<string[]> {
  if (only !== undefined) return [(await loadBoard(ctx, only)).slug];
  const where = { slug: boardScope(ctx.actor).boardSlug, archivedAt: null };
  return (await ctx.db.board.findMany({ where, select: { slug: true } })).map((board) => board.slug);
}

export function policyOf(board: Board): BoardPolicy {
  return { ...DEFAULT_POLICY, ...boardJson.policy.read(board) };
}

export function envOf(board: Board): Record<string, string> {
  return boardJson.env.read(board);
}

export function countByStatus(tallies: readonly Tally[]): StatusCounts {
  const counts: StatusCounts = {};
  for (const { status, count } of tallies) {
    if (count > 0) counts[status as Status] = (counts[status as Status] ?? 0) + count;
  }
  return counts;
}

export function toPauseView(row: {
  pausedAt: Date | null;
  pausedUntil?: Date | null;
  pauseReason: string | null;
}): PauseView {
  return row.pausedAt && { since: epoch(row.pausedAt), until: epoch(row.pausedUntil ?? null), reason: row.pauseReason };
}

export async function toBoardView(ctx: Context, board: Board): Promise<BoardView> {
  const counts = countByStatus(await ctx.db.tally.findMany({ where: { boardSlug: board.slug } }));
  return {
    slug: board.slug,
    name: board.name,
    description: board.description,
    icon: board.icon,
    color: board.color,
    default_workdir: board.defaultWorkdir,
    default_repo: board.defaultRepo,
    created_at: epoch(board.createdAt),
    archived: board.archivedAt !== null,
    counts,
    total: Object.values(counts).reduce((sum, count) => sum + count, 0),
    sample: board.sample,
    pause: toPauseView(board),
    policy: policyOf(board),
    env_names: Object.keys(envOf(board)).sort(),
    secret_names: secretNames(envOf(board), boardJson.secretEnv.read(board) ?? {}),
  };
}
