import { placementOf } from "@/lib/cards";
import { slotsOn } from "@/lib/model/placement";
import type { WhyView } from "@/lib/model/views/card";
import type { FleetView } from "@/lib/model/views/fleet";
import { fitsNoHost, hostsFor } from "@/lib/model/why-host";
import type { Context } from "@/lib/platform/context";
import type { Card, Prisma } from "@/lib/platform/db";

/** The fields that decide which hosts fit a card. Cards that agree in all of them are looked at once. */
type Demand = Pick<Card, "assignee" | "hostLabels" | "workspaceHost" | "gates">;

export interface Unplaced {
  card: Pick<Card, "id" | "boardSlug" | "title">;
  why: WhyView;
}

/** Ready cards that no host will ever take as things stand, those that have waited longest first. */
export async function findUnplaced(
  ctx: Context,
  fleet: FleetView,
  scope: { boards: string[]; cardId?: string; take: number },
): Promise<Unplaced[]> {
  const lanes = fleet.lanes.flatMap(({ name, kind }) => (kind === "manual" ? [] : name));
  const whyNot = (id: string, demand: Demand): WhyView | null => {
    if (demand.assignee === null || !lanes.includes(demand.assignee)) return null;
    const hosts = hostsFor({ id, ...placementOf(demand) }, demand.assignee, fleet);
    return Array.isArray(hosts) || !fitsNoHost(hosts) ? null : hosts;
  };
  const ready = { id: scope.cardId, status: "ready" };
  const demands = new Map<string, { demand: Demand; first: number }>();
  for (const where of await narrowings(ctx, fleet, lanes)) {
    const groups = await ctx.db.card.groupBy({
      by: ["assignee", "hostLabels", "workspaceHost", "gates"],
      where: { ...ready, ...where },
      _min: { seq: true },
    });
    for (const { _min, ...demand } of groups) {
      if (whyNot("", demand)) demands.set(JSON.stringify(demand), { demand, first: _min.seq ?? 0 });
    }
  }
  const found: Unplaced[] = [];
  for (const { demand } of [...demands.values()].sort((a, b) => a.first - b.first)) {
    if (found.length >= scope.take) break;
    const cards = await ctx.db.card.findMany({
      where: { ...ready, ...demand, boardSlug: { in: scope.boards } },
      select: { id: true, boardSlug: true, title: true },
      orderBy: { statusSince: "asc" },
      take: scope.take - found.length,
    });
    for (const card of cards) {
      const why = whyNot(card.id, demand);
      if (why) found.push({ card, why });
    }
  }
  return found;
}

/**
 * Filters for the cards that might fit no host. Each has an index, so the many cards that fit any host are never read.
 */
async function narrowings(ctx: Context, fleet: FleetView, lanes: string[]): Promise<Prisma.CardWhereInput[]> {
  const asked = await ctx.db.card.groupBy({ by: ["hostLabels"], where: { hostLabels: { gt: "" } } });
  const labels = asked.flatMap(({ hostLabels }) => hostLabels ?? []);
  const limited = lanes.filter((lane) => !fleet.hosts.some((host) => slotsOn(host, lane) && host.gates === "any"));
  return [
    { workspaceHost: { in: fleet.hosts.map(({ name }) => name) } },
    ...(labels.length > 0 ? [{ hostLabels: { in: labels } }] : []),
    ...(limited.length > 0 ? [{ assignee: { in: limited } }] : []),
  ];
}
