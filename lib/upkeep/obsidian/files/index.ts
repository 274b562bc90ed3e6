export { project } from "./project";
export { type SyncResult, syncVault } from "./sync";
