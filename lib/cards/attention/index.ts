export { isAddressedTo } from "./address";
export { noteMentions } from "./mentions";
export { needOf } from "./needs";
export { openAttention, resolveAttention, syncAttention, unplacedKey } from "./records";
