export { describeInstant, describeSchedule } from "./describe";
export { doubtAbout } from "./doubt";
export { nextRun, nextRuns } from "./next";
export { parseInstant } from "./once";
export { parseMoment, parseSchedule } from "./parse";
export type { Schedule } from "./schedule";
export { parseTimeOfDay } from "./times";
export { knownAs, parseZone } from "./zone-names";
