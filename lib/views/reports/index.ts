export { flowReport } from "./flow";
export { probeReport } from "./probe";
export { registryReport } from "./registry";
export { staleReport } from "./stale";
export { standupReport } from "./standup";
