export { Confiner } from "./confiner";
export { CannotConfine, LAUNCH_TRIES, type Launcher, readLaunch, signalBehind } from "./launch";
export { probe } from "./probe";
export { type Rule, realPathOf } from "./rules";
export type { Sandbox } from "./sandbox";
