import { readPayload } from "@/lib/model/events";
import { eventJson, handoffJson } from "@/lib/model/json-columns";
import type { Context } from "@/lib/platform/context";

const DECISIONS = ["changes_requested", "approved", "landing_queued"];
const MOST_COMMITS = 5;

/** The commit that each reviewer last decided on, newest first. A hand-off that nobody decided on was seen by nobody. */
export async function commitsSeen(ctx: Context, cardId: string): Promise<{ commit: string; reviewers: string[] }[]> {
  const handoffs = await ctx.db.direct.all("Handoff", { cardId, accepted: true }, ["hash", "changes"]);
  if (handoffs.length === 0) return [];
  const events = await ctx.db.event.findMany({
    where: { cardId, kind: { in: ["review_requested", "completed", ...DECISIONS] }, actor: { not: "muster" } },
    orderBy: { id: "asc" },
  });
  const seen = new Map<string, string>();
  let commit: string | undefined;
  for (const event of events) {
    if (!DECISIONS.includes(event.kind)) {
      const { hash } = readPayload("completed", eventJson.payload.read(event));
      commit = handoffJson.changes.read(handoffs.find((handoff) => handoff.hash === hash))?.commit;
    } else if (commit !== undefined) {
      seen.delete(event.actor);
      seen.set(event.actor, commit);
    }
  }
  const commits = [...new Set([...seen.values()].reverse())].slice(0, MOST_COMMITS);
  return commits.map((one) => ({ commit: one, reviewers: [...seen.keys()].filter((name) => seen.get(name) === one) }));
}
