export { ECHOED_VERDICT } from "./answer";
export { askJudge } from "./ask";
export type { JudgeBrief } from "./brief";
export { sameModel } from "./same-model";
