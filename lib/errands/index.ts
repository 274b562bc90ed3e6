export { endErrandRun, type Grant, grantOf, openErrandRun } from "./runs";
export type * from "./subject";
