export { downloadVaultFile, vaultSnapshotOf } from "./snapshot";
