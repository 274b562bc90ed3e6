export { adoptRun, resumeRun } from "./adopt";
export { claimForRunner, previewDispatch } from "./claim";
export { failRunnerRun, releaseRun } from "./endings";
export { pollRunner, registerRunner, renewRunner, stopRunner } from "./presence";
export { appendRunLog, askForRun, holdForRun, reportSpawn, reportUsage } from "./reports";
export { beginChecks, settleHandoff, storeArtifact } from "./settle";
export { beginTurn } from "./turns";
export { runUpkeep, type UpkeepReport } from "./upkeep";
export { forgetWorkspace, spentWorkspaces } from "./workspaces";
