export { approveCard } from "./approve";
export { decideMany } from "./decide-many";
export { completeCard, requestReview } from "./hand-in";
export { requireMayApprove, requireNoPatches } from "./patches";
export { reviewQueue } from "./queue";
export { rejectCard, reopenReview, requestChanges, requireMayReopenReview, requireMayTurnDown } from "./send-back";
export { isUnderReview } from "./under-review";
