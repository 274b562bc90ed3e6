import { hostJson } from "@/lib/model/json-columns";
import type { Offer } from "@/lib/model/views/hosts";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";

export function offersOf(host: Pick<Host, "offers">): Offer[] {
  return hostJson.offers.read(host);
}

/** The hosts besides the server that serve a lane, present or not. */
export async function servedBy(ctx: Context, lane: string): Promise<{ host: string; slots: number }[]> {
  const hosts = await ctx.db.host.findMany({ where: { revokedAt: null }, orderBy: { name: "asc" } });
  return hosts.flatMap((host) =>
    offersOf(host)
      .filter(({ name, refused }) => name === lane && !refused)
      .map(({ slots }) => ({ host: host.name, slots })),
  );
}
