export { AbandonedPeerTasks } from "./abandoned-tasks";
export { HostLeases } from "./lapse";
export { findUnused } from "./leftovers";
export { UnplacedCards } from "./unplaced-cards";
export { runUpkeep, type UpkeepReport } from "./upkeep";
export { forgetWorkspace, spentWorkspaces } from "./workspaces";
