import { readPayload } from "@/lib/model/events";
import { eventJson, handoffJson } from "@/lib/model/json-columns";
import type { WorktreeView } from "@/lib/model/views/git-work";
import type { Context } from "@/lib/platform/context";

/** The commits that a card's parents, present or former, once had accepted, and have since taken back unlanded. */
export async function withdrawnFrom(
  ctx: Context,
  cardId: string,
  sources: string[],
): Promise<WorktreeView["withdrawn"]> {
  const { direct } = ctx.db;
  const linked = (await direct.all("Link", { childId: cardId, kind: "gates" })).map(({ parentId }) => parentId);
  const unlinked = await ctx.db.event.findMany({ where: { cardId, kind: "unlinked" } });
  const own = await direct.all("Handoff", { cardId }, ["changes"]);
  const ids = new Set([
    ...sources,
    ...unlinked.map((event) => readPayload("unlinked", eventJson.payload.read(event)).parent ?? ""),
    ...own.flatMap((handoff) => handoffJson.changes.read(handoff)?.carries?.map(({ card }) => card) ?? []),
  ]);
  const withdrawn: WorktreeView["withdrawn"] = [];
  for (const parent of await direct.all("Card", { id: [...ids] }, ["id", "handoffId", "completedAt"])) {
    // The card cannot finish before a parent that is being reworked, whose next commit will most often build on its last.
    if (parent.completedAt === null && linked.includes(parent.id)) continue;
    const landed = await direct.all("Landing", { cardId: parent.id, status: "landed" }, ["commit"]);
    const handoffs = await direct.all("Handoff", { cardId: parent.id, accepted: true }, ["id", "changes"]);
    // An amendment is another hand-off of the same commit.
    const current = handoffs.find(({ id }) => parent.completedAt !== null && id === parent.handoffId);
    const standing = [handoffJson.changes.read(current)?.commit, ...landed.map(({ commit }) => commit)];
    for (const commit of new Set(handoffs.map((handoff) => handoffJson.changes.read(handoff)?.commit))) {
      if (commit && !standing.includes(commit)) withdrawn.push({ card: parent.id, commit });
    }
  }
  return withdrawn;
}

/** A card's commits that hold something which an admin has erased. */
export async function barredCommits(ctx: Context, cardId: string): Promise<string[]> {
  const events = await ctx.db.event.findMany({ where: { cardId, AND: { kind: "commit_barred" } } });
  return events.flatMap((event) => readPayload("commit_barred", eventJson.payload.read(event)).commit ?? []);
}
