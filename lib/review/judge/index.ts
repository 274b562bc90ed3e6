export type { JudgeBrief } from "./brief";
export { feedbackAfterWait, feedbackOn } from "./feedback";
export { CARD_JUDGE_TRIES, goalStep, type JudgeFailure, type Step, spendsTurn } from "./goal-step";
export { hearJudge } from "./hearing";
export { type Answer, askAbout, claimJudgments, type JudgedKind } from "./questions";
export { sameModel } from "./same-model";
