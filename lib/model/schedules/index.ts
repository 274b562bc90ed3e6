export { describeInstant, describeSchedule } from "./describe";
export { nextRun, nextRuns } from "./next";
export { parseInstant } from "./once";
export { parseMoment, parseSchedule } from "./parse";
export type { Schedule } from "./schedule";
export { parseZone } from "./zone-names";
