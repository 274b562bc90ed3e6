export { listLoops } from "./list";
export { showManifest } from "./show";
