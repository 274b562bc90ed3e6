export type { App, Operation } from "@/lib/core";
export { authenticate } from "@/lib/credentials";
export { HostLeases, runUpkeep, type UpkeepReport } from "@/lib/dispatch";
export { fireJobHook, verifyJobHook } from "@/lib/job-hooks";
export { openApp } from "./app";
export { checkHealth } from "./health";
export { clientFor, clientForToken, invoke, toRefusal } from "./invoke";
export { isOperationName, OPERATIONS } from "./registry";
export type * from "./types";
