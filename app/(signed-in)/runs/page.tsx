import type { Metadata } from "next";
import type { ReactNode } from "react";
import { describeFilter, type SearchParams, single, visit } from "@/app/_server/visit";
import { RUN_PARAMS, type RunFilter, runsInput } from "@/components/card/run/run-filter";
import { RunHistory } from "@/components/card/run/run-history";
import { Seeded } from "@/components/data/seeded";
import { BadFilter } from "@/components/shell/bad-filter";
import { isTimeZone } from "@/lib/model/insights";
import { parseDay } from "@/lib/model/time";

export const metadata: Metadata = { title: "Runs" };

export default async function RunsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { loadFiltered, seed } = await visit();
  const params = await searchParams;
  const filter = Object.fromEntries(RUN_PARAMS.map((name) => [name, single(params[name])]));
  const problem = badDay(filter) ?? (await loadFiltered("runs.list", runsInput(filter), filter));
  if (problem) return <BadFilter title="Runs" path="/runs" problem={problem} />;
  return (
    <Seeded seed={seed}>
      <RunHistory filter={filter} />
    </Seeded>
  );
}

/** The address has days where the operation takes seconds, so they and their zone are checked here. */
function badDay(filter: RunFilter): string | undefined {
  const { zone } = filter;
  if (zone && !isTimeZone(zone)) return `${describeFilter("zone", zone)} zone must be a name such as Europe/Paris.`;
  for (const name of ["from", "to"] as const) {
    const day = filter[name];
    if (day && parseDay(day) === null) return `${describeFilter(name, day)} ${name} must be a date such as 2030-01-31.`;
  }
}
