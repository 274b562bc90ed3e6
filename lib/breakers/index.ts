export { noteEvidence } from "@/lib/meters";
export { lapsedAlerts, warnOfCardBudgets } from "./alerts";
export { admitRun } from "./daily";
export { grantMore } from "./grant";
export { recordSpend, recordUsage } from "./spend";
export { findTrip, tripFor } from "./trip";
export { showUsage } from "./usage";
