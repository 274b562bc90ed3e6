export { approvePatch, declinePatch, revertPatch } from "./decide";
export { addFolder, listFolders, removeFolder } from "./folders";
export { listPatches, showPatch } from "./list";
export { proposePatch } from "./propose";
export { listTargets, readTarget } from "./read-targets";
export { requireWritable } from "./rules";
export { closePatches, pendingPatches, visiblePatches } from "./store";
export { patchesOfCard } from "./view";
export { beginWrite, finishWrites } from "./write";
