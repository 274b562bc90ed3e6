import { requestBackup, showBackups, updateBackups } from "./backups/operations";
import { erase, previewErasure } from "./erase/erase";
import { collectGarbage } from "./gc/gc";
import { importHermes } from "./hermes-import/import";
import { downloadVaultFile, vaultSnapshotOf } from "./obsidian/snapshot";
import { addSample } from "./sample/add";
import { removeSample } from "./sample/remove";
import { exportBoard } from "./transfer/archive/export";
import { importBoard } from "./transfer/archive/import";
import { portCards } from "./transfer/port/port";

export const OPERATIONS = {
  "backups.show": showBackups,
  "backups.request": requestBackup,
  "backups.update": updateBackups,

  "erase.preview": previewErasure,
  "erase.run": erase,

  "fleet.gc": collectGarbage,

  "import.hermes": importHermes,

  "vault.snapshot": vaultSnapshotOf,
  "vault.download": downloadVaultFile,

  "sample.add": addSample,
  "sample.remove": removeSample,

  "boards.export": exportBoard,
  "boards.import": importBoard,
  "cards.port": portCards,
} as const;
