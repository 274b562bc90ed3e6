export { noteEvidence } from "@/lib/cards/budgets";
export { lapsedAlerts, warnOfCardBudgets } from "./alerts";
export { admitRun, metersOf } from "./daily";
export { type Payer, recordModelUsage, recordSpend, recordUsage } from "./spend";
export { budgetTrip, countersInForce, countersOf, findTrip, tripFor } from "./trip";
