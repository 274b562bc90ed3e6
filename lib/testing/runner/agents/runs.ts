import type { createFleet } from "@/lib/testing/workers/fleet";

/** Waits for a card's nth run to end, and gives it with its log. */
export async function nthRun(fleet: ReturnType<typeof createFleet>, id: string, nth: number) {
  const run = (await fleet.released(id, nth)).toSorted((a, b) => a.id - b.id)[nth - 1];
  return { ...run, log: await fleet.log(run.id) };
}
