export { type DaemonOptions, runDaemon } from "./daemon";
export { type DispatchOptions, type DispatchReport, dispatchOnce } from "./dispatch-once";
export { describeEnd, inBundle, launch, type Message, STOP_SIGNALS } from "./entries";
export { Service } from "./service";
export { runUp, runWeb } from "./up";
export type { WebOptions } from "./web-options";
