export { listAssignees } from "./assignees";
export { loadClocks, recordStop, recordTick } from "./clocks";
export { loadOwnHost } from "./host-views";
export { type Load, loadInUse } from "./load";
export { fleetBoards } from "./overview";
export { pauseLaneAndAlert, pauseWork, resumeWork, setHostSlots } from "./pause";
export { dispatcherState, fleetStatus, listLanes, loadFleet } from "./status";
