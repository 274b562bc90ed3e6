export { loadClocks, recordStop, recordTick } from "./clocks";
export { loadHosts, loadOwnHost } from "./host-views";
export { type Load, loadInUse } from "./load";
export { pauseLaneAndAlert, pauseWork } from "./pause";
export { dispatcherState, loadFleet } from "./status";
