export { askStanding, joinServer, moveServer } from "./join";
export { runRemoteRunner } from "./main";
export { OwnLanes, type OwnLaneView } from "./own-lanes";
export { changeSettings, type RunnerSettings, readSettings } from "./settings";
export { type RunnerStatus, statusOf } from "./status";
