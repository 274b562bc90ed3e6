export { requireWritable } from "./rules";
export { closePatches, pendingPatches, visiblePatches } from "./store";
export { patchesOfCard } from "./view";
export { applyApproved, beginWrite, finishWrites } from "./write";
