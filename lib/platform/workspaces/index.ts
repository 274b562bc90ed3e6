export { type FrozenChanges, freezeChanges } from "./changes";
export { prepareWorkspace, removeScratch, scratchPath, type WorkspaceRequest } from "./folders";
export { Git, type GitUser } from "./git";
export { type Merge, MergeUnavailable, mergeCommit } from "./merge";
export { removeWorkspace } from "./remove";
export { BaseUnavailable, prepareWorktree } from "./worktree";
