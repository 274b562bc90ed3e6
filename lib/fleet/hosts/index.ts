export { standingOf } from "./host-report";
export { leaveWorkspace } from "./place";
export { loadHost, markHostLost, noteContact, requireSameVersion } from "./store";
export { findUnplaced, type Unplaced } from "./unplaced";
