export { listAssignees } from "./assignees";
export { loadClocks, recordStop, recordTick } from "./clocks";
export { loadOwnHost } from "./hosts";
export { type Load, loadInUse } from "./load";
export { fleetBoards } from "./overview";
export {
  pauseBoardUntil,
  pauseLaneAndAlert,
  pauseLaneUntil,
  pauseWork,
  requireNotPaused,
  resumeWork,
  setHostSlots,
} from "./pause";
export { dispatcherState, fleetStatus, listLanes, loadFleet, RUNNER_LEASE_SECONDS } from "./status";
