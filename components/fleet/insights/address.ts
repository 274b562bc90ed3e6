import type { Input } from "@/lib/api/operations/types";

export type InsightsFilter = Input<"fleet.insights">;

/** How the browser tells the server's render where the viewer's days begin. */
export const TIME_ZONE_COOKIE = "muster_time_zone";
export const DEFAULT_DAYS = 30;

export function insightsPath({ board, days, until }: InsightsFilter): string {
  const given = Object.entries({ board, days: days === DEFAULT_DAYS ? undefined : days, until });
  const query = new URLSearchParams(given.flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
  return query.size > 0 ? `/insights?${query}` : "/insights";
}
