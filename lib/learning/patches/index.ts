export { requireWritable } from "./rules";
export { closePatches, pendingPatches, visiblePatches } from "./store";
export { patchesOfCard } from "./view";
export { beginWrite, finishWrites } from "./write";
