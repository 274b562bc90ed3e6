export { endErrandRun, grantOf, openErrandRun } from "./runs";
export type * from "./subject";
