export { pauseGoal, requireMayPause, requireMayTakeOver, takeOverCard } from "./controls";
export { advance, MAX_TURNS, mayStartTurn } from "./decide";
export { gateChecks } from "./gate-checks";
export { makersOf, objectionTo } from "./independence";
export { judgeRun } from "./judging";
export { overrideChecks, requireMayOverride } from "./override";
export { clearAlert, submissionOf } from "./pending";
export { requireMaySetChecks, setChecks } from "./set-checks";
export { waitingHandoff } from "./waiting";
