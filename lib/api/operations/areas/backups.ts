import * as backups from "@/lib/upkeep/backups";

export const BACKUP_OPERATIONS = {
  "backups.show": backups.showBackups,
  "backups.request": backups.requestBackup,
  "backups.update": backups.updateBackups,
} as const;
