import { SYSTEM } from "@/lib/model/access";
import type { WriteContext } from "@/lib/platform/context";
import { payloadOf } from "@/lib/platform/events";
import { moveCard } from "./move";
import type { CardRow } from "./store";

/** After a card has ended: archives the root of its swarm, if no card of that swarm is left to do. */
export async function closeSwarms(ctx: WriteContext, memberId: string): Promise<void> {
  for (const { parentId } of await ctx.db.direct.all("Link", { childId: memberId, kind: "related" }, ["parentId"])) {
    const root = (await ctx.db.direct.get("Card", { id: parentId })) as CardRow;
    if (!root.reference) continue;
    const made = await ctx.db.event.findFirst({ where: { cardId: root.id, kind: "swarm_created" } });
    const ids = (payloadOf("swarm_created", made).cards ?? []).map(([, id]) => id);
    if (!ids.includes(memberId)) continue;
    const members = await ctx.db.direct.all("Card", { id: ids }, ["status"]);
    if (members.some(({ status }) => status !== "done" && status !== "archived")) continue;
    if (root.status !== "archived") {
      const payload = { cancelled: false, reason: "Its swarm is over" };
      await moveCard({ ...ctx, actor: SYSTEM }, root, { move: "archive", to: "archived", event: "archived", payload });
    }
    // The key outlasts the root, so that a repeated request does not start a finished swarm again.
    if (members.every(({ status }) => status === "archived"))
      await ctx.db.direct.update("Card", { id: root.id }, { idempotencyKey: null });
  }
}
