export { dropBranch, moveBranch, recoverMove, showBranch } from "./branches";
export {
  abandonRebase,
  applyRevert,
  catchUp,
  handOverConflict,
  listFiles,
  restartAt,
  showTarget,
  startingPoint,
  type Target,
} from "./catch-up";
export { describeChanges } from "./changes";
export { Checkout, gitIn, leftOut } from "./checkout";
export { hasCommittedSecret } from "./commit-secrets";
export { copyDependencies } from "./dependencies";
export { UnfitHandoff } from "./fitness";
export { prepareWorkspace, removeFolder, removeScratch } from "./folders";
export { moveFormerScratch } from "./former-scratch";
export { freezeCheckout } from "./freeze";
export { againIfKilled, Git, GitKilled, type GitUser, RepositoryProblem } from "./git";
export { passTo } from "./git-folder";
export { removeLeftovers, removeRunFolder } from "./leftovers";
export { lfsFolderOf } from "./lfs";
export { isLent, lend, takeBack } from "./loan";
export { copyObjects } from "./objects";
export { sendParcel, takeParcel } from "./parcel";
export { ownerOf, Place } from "./place";
export { type BranchState, factsOf, fetchBranch, pushCommit, readBranch, remoteOf, usualBranch } from "./remote";
export { innerWorktree, removeCheckout, removeInnerWorktree } from "./remove-checkout";
export { Store } from "./store";
export { type Footing, takeOutWithdrawn } from "./withdrawn";
export { fileStates, isClean, merelyUnconverted } from "./working-files";
