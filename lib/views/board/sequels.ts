import { type CardRow, loadFaces, openParents, opensWith } from "@/lib/cards";
import { firstLine, plural } from "@/lib/model/format";
import type { CardBrief, CardFace, Sequel } from "@/lib/model/views/card";
import type { FleetView } from "@/lib/model/views/fleet";
import { explain } from "@/lib/model/why";
import type { Context } from "@/lib/platform/context";

/** The reasons to wait that pass by themselves, as soon as a worker can be had. */
const QUEUED = ["lane_full", "board_full", "host_full", "stopping"];

/** What a card's success would do to each of its unfinished children. */
export async function sequelsOf(ctx: Context, parent: CardRow, fleet: FleetView): Promise<Sequel[]> {
  const links = await ctx.db.direct.all("Link", { parentId: parent.id, kind: "gates" }, ["childId"]);
  if (links.length === 0) return [];
  const where = {
    parentLinks: { some: { parentId: parent.id, kind: "gates" } },
    ...{ status: { notIn: ["done", "archived"] }, hiddenAt: null, tenant: ctx.actor.tenant },
  };
  const toReview = await ctx.db.card.findMany({ where: { ...where, queue: "review" }, select: { id: true } });
  const sequels: Sequel[] = [];
  for (const face of await loadFaces(ctx, { where, orderBy: [{ priority: "desc" }, { seq: "asc" }] })) {
    const { id, title, assignee = null } = face;
    const others = (await openParents(ctx, id)).filter((other) => other.id !== parent.id);
    const child = { id, title, assignee, queued: false };
    if (!opensWith(face, others)) sequels.push({ ...child, obstacle: await whatHolds(ctx, face, others) });
    else if (toReview.some((one) => one.id === id)) sequels.push({ ...child, obstacle: "it goes back to review" });
    else {
      const { code, reason } = explain({ ...face, status: "ready", waiting_on: undefined }, fleet);
      const queued = QUEUED.includes(code);
      sequels.push({ ...child, queued, obstacle: queued || code === "starting" ? null : asClause(reason) });
    }
  }
  return sequels;
}

async function whatHolds(ctx: Context, child: CardFace, others: CardBrief[]): Promise<string> {
  if (child.reference) return "it is a reference card";
  const first = others.find(({ cancelled }) => cancelled) ?? others[0];
  if (child.status !== "todo" || !first) {
    return `it is ${child.status === "triage" || child.status === "review" ? "in " : ""}${child.status}`;
  }
  if (first.cancelled) return `its parent ${first.id} was cancelled`;
  const lands = await ctx.db.direct.has("Card", { id: first.id, landing: "queued" });
  const rest = others.length > 1 ? `, and for ${plural(others.length - 1, "other")}` : "";
  return `it also waits for ${first.id}${lands ? " to land" : ` (${first.status})`}${rest}`;
}

function asClause(reason: string): string {
  const line = firstLine(reason, 120).replace(/\.$/, "");
  return line.replace(/^Waits/, "It waits").replace(/^./, (first) => first.toLowerCase());
}
