import type { Site } from "@/lib/api/operations";
import { requireOwner } from "./identity";
import type { Io } from "./io";

/** Loads the engine for a verb that works on this machine's data folder, whether or not a server has it open. */
export async function openSite(io: Io, verb: string): Promise<typeof import("@/lib/api/operations") & { site: Site }> {
  requireOwner(io, verb);
  const engine = await import("@/lib/api/operations");
  return { ...engine, site: engine.siteOf(io.env, io.clock) };
}
