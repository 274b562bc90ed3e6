export { type Addressee, isAddressedTo } from "./address";
export { clearAttention } from "./clear";
export { listAttention } from "./list";
export { dismissAttention, noteMentions } from "./mentions";
export { type Need, needOf } from "./needs";
export { openAttention, resolveAttention, syncAttention, unplacedKey } from "./records";
