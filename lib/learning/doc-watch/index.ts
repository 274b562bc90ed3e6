export { waitingScans } from "./claim";
export { runScan } from "./scan";
export { requestScan } from "./sites";
