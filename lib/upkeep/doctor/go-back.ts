import { latestBackup } from "@/lib/platform/system/backup-catalog";
import type { Home } from "@/lib/platform/system/home";

/** The advice for what cannot be fixed. */
export function goBack(home: Home): string {
  const backup = latestBackup(home);
  return backup
    ? `\`muster restore latest\` goes back to ${backup}, and keeps what is there now.`
    : "No backup is known here. Give `muster restore` the path of one.";
}
