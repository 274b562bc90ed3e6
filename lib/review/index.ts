export { approveCard } from "./approve";
export { decideMany } from "./decide-many";
export { completeCard, requestReview } from "./hand-in";
export { reviewQueue } from "./queue";
export { rejectCard, reopenReview, requestChanges } from "./send-back";
