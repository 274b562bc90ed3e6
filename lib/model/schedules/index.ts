export { describeInstant, describeSchedule } from "./describe";
export { nextRun, nextRuns } from "./next";
export { parseInstant } from "./once";
export { parseSchedule } from "./parse";
export type { Schedule } from "./schedule";
export { parseZone } from "./zones";
