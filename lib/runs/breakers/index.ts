export { noteEvidence } from "@/lib/cards/budgets";
export { lapsedAlerts, warnOfCardBudgets } from "./alerts";
export { admitRun, metersOf } from "./daily";
export { grantMore } from "./grant";
export { type Payer, recordModelUsage, recordSpend, recordUsage } from "./spend";
export { budgetTrip, countersInForce, countersOf, findTrip, tripFor } from "./trip";
export { showUsage } from "./usage";
