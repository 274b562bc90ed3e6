export type { JudgeBrief } from "./brief";
export { feedbackAfterWait, feedbackOn } from "./feedback";
export {
  CARD_JUDGE_TRIES,
  countFailure,
  goalStep,
  isGivenUp,
  type JudgeFailure,
  type Step,
  spendsTurn,
} from "./goal-step";
export { alertOfJudge, clearJudgeAlert, hearJudge, objectionToOwn } from "./hearing";
export { type Answer, askAbout, claimJudgments, type JudgedKind } from "./questions";
export { namesAModel, sameModel } from "./same-model";
