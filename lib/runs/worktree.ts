import { handoffJson } from "@/lib/model/json-columns";
import type { WorktreeView } from "@/lib/model/views/runner";
import type { Context } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";

/** What it takes to make a card's worktree, or null if it has none. */
export async function worktreeOf(ctx: Context, card: Card): Promise<WorktreeView | null> {
  if (card.repoPath === null || card.branchName === null) return null;
  return {
    repo: card.repoPath,
    branch: card.branchName,
    base: card.baseCommit,
    parents: await acceptedCommits(ctx, card),
  };
}

/** The nearest accepted commit in the same repository along each line of parents, looking past those that made none. */
async function acceptedCommits(ctx: Context, card: Card): Promise<WorktreeView["parents"]> {
  const found: WorktreeView["parents"] = [];
  const seen = new Set<string>();
  for (let frontier = [card.id]; frontier.length > 0; ) {
    const links = await ctx.db.link.findMany({
      where: { childId: { in: frontier }, kind: "gates" },
      select: { parent: { select: { id: true, repoPath: true, handoffId: true } } },
      orderBy: { parent: { seq: "asc" } },
    });
    frontier = [];
    for (const { parent } of links) {
      if (seen.has(parent.id)) continue;
      seen.add(parent.id);
      const id = parent.repoPath === card.repoPath ? parent.handoffId : null;
      const handoff =
        id === null ? null : await ctx.db.handoff.findUnique({ where: { id }, select: { changes: true } });
      const changes = handoffJson.changes.read(handoff);
      if (changes) found.push({ card: parent.id, commit: changes.commit });
      else frontier.push(parent.id);
    }
  }
  return found;
}
