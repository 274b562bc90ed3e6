export { noteEvidence } from "@/lib/cards/budgets";
export { lapsedAlerts, warnOfCardBudgets } from "./alerts";
export { admitRun, metersOf } from "./daily";
export { grantMore } from "./grant";
export { recordSpend, recordUsage } from "./spend";
export { countersOf, findTrip, tripFor } from "./trip";
export { showUsage } from "./usage";
