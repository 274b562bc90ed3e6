export type { RunnerHost } from "./host";
export { Runner } from "./runner";
export { installCliShim } from "./shim";
