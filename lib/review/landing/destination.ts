import { methodOf, repositoryOf } from "@/lib/cards/repositories";
import { handoffJson } from "@/lib/model/json-columns";
import type { Destination } from "@/lib/model/views/landing";
import type { Context } from "@/lib/platform/context";
import type { Card, Handoff } from "@/lib/platform/db";

/** Null if the hand-off has nothing to land. */
export async function destinationOf(
  ctx: Context,
  card: Pick<Card, "repoPath" | "repoName" | "targetBranch">,
  handoff: Pick<Handoff, "changes"> | undefined,
): Promise<Destination | null> {
  const changes = handoffJson.changes.read(handoff);
  if (card.repoPath === null || !changes?.file_count) return null;
  const repository = await repositoryOf(ctx, card);
  return {
    branch: changes.target?.branch ?? card.targetBranch ?? repository?.branch ?? null,
    method: repository ? await methodOf(ctx, repository) : "merge",
  };
}
