export { listAttention } from "./list";
export { type Need, needOf } from "./needs";
export { openAttention, resolveAttention, syncAttention } from "./records";
