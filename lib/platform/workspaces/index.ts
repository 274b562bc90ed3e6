export { type FrozenChanges, freezeChanges } from "./changes";
export { prepareWorkspace } from "./folders";
export { Git } from "./git";
export { type Merge, MergeUnavailable, mergeCommit } from "./merge";
export { removeWorkspace } from "./remove";
export { BaseUnavailable, prepareWorktree } from "./worktree";
