import { loadOpenCard, standingOn } from "@/lib/cards";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { firstLine, plural } from "@/lib/model/format";
import { isRemote } from "@/lib/model/placement";
import { inReadTransaction, type TaskContext } from "@/lib/platform/context";
import { type Merge, MergeUnavailable, mergeCommit } from "@/lib/platform/workspaces";
import { toHandoffView } from "@/lib/runs";
import { codeSpan } from "./line-comments";
import { requireApprovable } from "./may-approve";

const LISTED_CONFLICTS = 50;

export interface Merged {
  merge: Merge;
  /** The hash of the hand-off whose commit was tried. */
  hash: string;
}

/** A refusal is returned, not thrown, so that a repeated request still reaches its stored answer. */
export async function mergeIfApprovable(
  outer: TaskContext,
  { hash, run_id, ...ref }: { id: string; board?: string; hash?: string; run_id?: number },
): Promise<Merged | Refusal> {
  try {
    const { card, handoff } = await inReadTransaction(outer, async (ctx) => {
      const subject = await loadOpenCard(ctx, ref);
      await standingOn(ctx, subject.card, run_id);
      return { card: subject.card, handoff: toHandoffView(await requireApprovable(ctx, subject, hash)) };
    });
    if (card.repoPath === null || handoff.changes === null) {
      throw new Refusal("conflict", `The hand-off of ${card.id} has no commit to merge. Approve it without merging.`);
    }
    if (isRemote(card.workspaceHost)) {
      const how = `Approve it without merging, and merge ${handoff.changes.commit.slice(0, 12)} there.`;
      throw new Refusal("conflict", `The repository of ${card.id} is on the host ${card.workspaceHost}. ${how}`);
    }
    const by = outer.actor.name;
    const message = `Merge: ${firstLine(card.title)}\n\nCard: ${card.id}\nApproved-by: ${by}`;
    const request = { repo: card.repoPath, commit: handoff.changes.commit, by, message };
    return { merge: await mergeCommit(request, { PATH: outer.app.env.PATH }), hash: handoff.hash };
  } catch (error) {
    if (error instanceof MergeUnavailable)
      return new Refusal("conflict", `Nothing was approved or merged. ${error.message}`);
    if (isRefusal(error)) return error;
    throw error;
  }
}

export function describeConflict({ branch, commit, conflicts }: Merge): string {
  const unlisted = conflicts.length - LISTED_CONFLICTS;
  return [
    `The work was found good, but it conflicts with ${codeSpan(branch)} in:`,
    "",
    ...conflicts.slice(0, LISTED_CONFLICTS).map((path) => `- ${codeSpan(path)}`),
    ...(unlisted > 0 ? [`- and ${plural(unlisted, "more file")}`] : []),
    "",
    `Run \`git merge ${commit}\` in your worktree, resolve the conflicts, commit, and hand off again.`,
  ].join("\n");
}
