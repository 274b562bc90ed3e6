export { noteEvidence } from "@/lib/meters";
export { lapsedAlerts, warnOfCardBudgets } from "./alerts";
export { admitRun } from "./daily";
export { recordSpend } from "./spend";
export { findTrip, tripFor } from "./trip";
