// This file is kept apart from the schemas, so that the CLI and every page can use it without loading zod.
import type { BackupCondition, BackupsView } from "./backups";

export function isAlarming(condition: BackupCondition): boolean {
  return condition === "late" || condition === "failed";
}

/** A warning that the last recorded backup is missing from its folder, or null if it is there. */
export function describeLostBackup({ proven_at, backups, folder }: BackupsView): string | null {
  if (proven_at === null || backups.some(({ created_at }) => created_at >= proven_at)) return null;
  return `The last backup cannot be found in ${folder}: it was moved or damaged, or its disk is not mounted.`;
}
