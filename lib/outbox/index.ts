export { describeAddress } from "@/lib/model/addresses";
export { mayUseTarget, requireAddress, targetOf, whyUnreachable } from "./addresses";
export { enqueue, type Outgoing, RETRY_SECONDS } from "./enqueue";
