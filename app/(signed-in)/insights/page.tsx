import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { DEFAULT_DAYS, TIME_ZONE_COOKIE } from "@/components/fleet/insights/address";
import { Insights } from "@/components/fleet/insights/insights";
import { BadFilter } from "@/components/shell/bad-filter";
import { isTimeZone } from "@/lib/model/insights";

export const metadata: Metadata = { title: "Insights" };

export default async function InsightsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { loadFiltered, seed } = await visit();
  const { board, days, until } = await searchParams;
  const zone = (await cookies()).get(TIME_ZONE_COOKIE)?.value;
  const filter = {
    board: single(board),
    days: Number(single(days) ?? DEFAULT_DAYS),
    until: single(until),
    time_zone: zone && isTimeZone(zone) ? zone : "UTC",
  };
  const given = { board: filter.board, days: single(days), until: filter.until };
  const problem = await loadFiltered("fleet.insights", filter, given);
  if (problem) return <BadFilter title="Insights" path="/insights" problem={problem} />;
  return (
    <Seeded seed={seed}>
      <Insights filter={filter} />
    </Seeded>
  );
}
