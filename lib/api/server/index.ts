export { type DaemonOptions, runDaemon } from "./daemon";
export { type DispatchOptions, type DispatchReport, dispatchOnce } from "./dispatch-once";
export { describeEnd, launch, type Message } from "./entries";
export { runUp, runWeb } from "./up";
export type { WebOptions } from "./web-options";
