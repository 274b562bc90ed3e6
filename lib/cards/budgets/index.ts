export { budgetAlertKey, budgetAlerts, clearBudgetAlerts } from "./alert-keys";
export { cardBudgets, familyOf, spentBudget } from "./card-budgets";
export { boardMeter, type DailyMeter, laneMeter, nextDay, readMeter, startOfDay } from "./daily";
export { digestOf, noteEvidence } from "./evidence";
export { describeGauge, type Gauge, isSpent, shareOf, turnsGauge } from "./gauge";
export { spendByBoard, sumSpend } from "./spend";
