export { exportBoard } from "./archive/export";
export { importBoard } from "./archive/import";
export { portsOf } from "./port/origins";
export { portCards } from "./port/port";
