export { approveCard } from "./approve";
export { completeCard, requestReview } from "./hand-in";
export { requireMayApprove, requireNoPatches } from "./patches";
export { commitsSeen } from "./seen";
export {
  rejectCard,
  reopenReview,
  requestChanges,
  requireMayReopenReview,
  requireMayTurnDown,
  sendBack,
} from "./send-back";
export { isUnderReview } from "./under-review";
