export { type DoctorReport, doctor } from "./doctor";
export { type RepairReport, repair } from "./repair";
export type { Fault } from "./survey";
