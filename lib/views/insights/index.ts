export { computeInsights, type InsightsQuery } from "./compute";
export { showInsights } from "./show";
