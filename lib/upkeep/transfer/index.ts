export { portsOf } from "./port/origins";
export { portCards } from "./port/port";
