export { computeInsights } from "./compute";
