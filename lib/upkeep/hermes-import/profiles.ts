import { join } from "node:path";
import { listProfiles, readProfile } from "@/lib/fleet/lane-setup";
import type { ImportReport } from "@/lib/model/views/import";
import { inReadTransaction, inWriteTransaction, readSetting, writeSetting } from "@/lib/platform/context";
import type { Import } from "./session";

export interface Profile {
  name: string;
  folder: string;
  timezone: string | null;
}

export function findProfiles({ layout, notes }: Import): Profile[] {
  if (!layout.isHome) return [];
  return listProfiles(layout.root).map((name) => {
    const folder = name === "default" ? layout.root : join(layout.root, "profiles", name);
    const { timezone, warnings } = readProfile(folder);
    for (const warning of warnings) notes.about()("check", warning);
    return { name, folder, timezone };
  });
}

/** A proposal is no lane: it is only offered, where installed agents are. */
export async function proposeLanes(job: Import, profiles: Profile[]): Promise<ImportReport["lanes"]> {
  const names = profiles.map(({ name }) => name);
  const lanes = await inReadTransaction(job, ({ db }) => db.lane.findMany({ where: { name: { in: names } } }));
  if (!job.dryRun && profiles.length > 0) {
    await inWriteTransaction(job, async (ctx) => {
      const others = (await readSetting(ctx, "proposed_profiles")).filter(({ profile }) => !names.includes(profile));
      const own = names.map((profile) => ({ profile, root: job.layout.root }));
      await writeSetting(ctx, "proposed_profiles", [...others, ...own]);
    });
  }
  return names.map((name) => ({ name, state: lanes.some((lane) => lane.name === name) ? "exists" : "proposed" }));
}
