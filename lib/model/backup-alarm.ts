// Apart from the schemas, so that the CLI and every page can ask without loading zod.
import type { BackupCondition } from "./backups";

export function isAlarming(condition: BackupCondition): boolean {
  return condition === "late" || condition === "failed";
}
