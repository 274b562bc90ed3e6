export { adoptRun, claimForRunner, previewDispatch } from "./claim";
export { pollRunner, registerRunner, renewRunner, stopRunner } from "./presence";
export { beginChecks, failRunnerRun, releaseRun, settleHandoff, storeArtifact } from "./settle";
export { appendRunLog, beginTurn, reportSpawn } from "./turns";
export { runUpkeep, type UpkeepReport } from "./upkeep";
export { forgetWorkspace, spentWorkspaces } from "./workspaces";
