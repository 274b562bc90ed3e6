export { type Projection, project } from "./project";
export { type SyncOptions, type SyncResult, syncVault } from "./sync";
