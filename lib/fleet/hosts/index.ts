export { announceHost } from "./announce";
export { showStanding, standingOf } from "./host-report";
export { inviteHost, joinHost } from "./join";
export { listHosts, removeHost, revokeHost, updateHost } from "./manage";
export { notePeers } from "./peers";
export { leaveWorkspace, placeCard } from "./place";
export { loadHost, markHostLost, noteContact, requireSameVersion } from "./store";
export { findUnplaced, type Unplaced } from "./unplaced";
