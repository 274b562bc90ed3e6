export { pauseGoal, takeOverCard } from "./controls";
export { advance, mayStartTurn } from "./decide";
export { gateChecks } from "./gate-checks";
export { claimJudgments, judgeRun } from "./judging";
export { overrideChecks } from "./override";
export { clearAlert, type Pending, type Subject, submissionOf } from "./pending";
export { setChecks } from "./set-checks";
export { waitingHandoff } from "./waiting";
