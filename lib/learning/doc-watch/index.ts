export { waitingScans } from "./claim";
export { decideHeld, listHeld, showDiff } from "./held";
export { runScan } from "./scan";
export { forgetSite, listSites, requestScan, scanDocs, showScan, stopScan, workScan } from "./sites";
