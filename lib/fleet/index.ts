export { listAssignees } from "./assignees";
export { type Load, loadInUse } from "./load";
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
