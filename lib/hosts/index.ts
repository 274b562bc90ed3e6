export { announceHost } from "./announce";
export { inviteHost, joinHost } from "./join";
export { listHosts, removeHost, revokeHost, updateHost } from "./manage";
export { leaveWorkspace, placeCard } from "./place";
export { isRemote, markHostLost, noteContact, requireSameVersion } from "./store";
