export { latestActivity } from "./activity";
export { RunLog } from "./run-log";
export { readTurns } from "./turns";
