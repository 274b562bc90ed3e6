export { adoptRun, claimForRunner, previewDispatch } from "./claim";
export { pollRunner, registerRunner, renewRunner, stopRunner } from "./presence";
export { appendRunLog, askForRun, holdForRun, reportSpawn, reportUsage } from "./reports";
export { beginChecks, failRunnerRun, releaseRun, settleHandoff, storeArtifact } from "./settle";
export { beginTurn } from "./turns";
export { runUpkeep, type UpkeepReport } from "./upkeep";
export { forgetWorkspace, spentWorkspaces } from "./workspaces";
