export { isAddressedTo } from "./address";
export { followMentions, noteMentions } from "./mentions";
export { needOf } from "./needs";
export { openAttention, resolveAttention, syncAttention, unplacedKey } from "./records";
