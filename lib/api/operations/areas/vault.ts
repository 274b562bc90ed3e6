import * as vault from "@/lib/upkeep/obsidian";

export const VAULT_OPERATIONS = {
  "vault.snapshot": vault.vaultSnapshotOf,
  "vault.download": vault.downloadVaultFile,
} as const;
