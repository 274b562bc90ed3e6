export {
  isRequester,
  isWorkerOf,
  mayWork,
  requireNoSubmission,
  requireRequesterOrRouter,
  type Standing,
  standingOn,
} from "./actor-relation";
export { archiveCard, cancelCard, hideCard, requireMayArchive } from "./archive";
export { assignCard, reassignCard, requireAssignable, requireUnfinished } from "./assign";
export { holdCard, requireMayBlock, type Trip, tripBreaker } from "./block";
export { callOffLandings } from "./call-off-landings";
export { isAuthorOf } from "./change-comment";
export { changeRepository } from "./change-repository";
export { chooseChecks, readGates, requireNotBelowBoard, requireProvable, withGates, withProbes } from "./check-choice";
export {
  consequenceOf,
  currentGates,
  gatesOf,
  hasContract,
  highestConsequence,
  judgeIsSet,
  needsJudge,
  needsReview,
  requireMayWaiveReview,
  storedGates,
  toGateSpec,
} from "./checks";
export { addComment, commentOnCard, toCommentView } from "./comment";
export { createCard, insertCard, unusedCardId } from "./create";
export { type NewCard, newCard } from "./create-input";
export { CREDIT_COLUMNS, type Credit, creditedTo, HANDED_OFF, loadCredit, makersOf } from "./credit";
export { landing, openParents, opensWith, reconsider, releaseChildren, requireOpenGate } from "./dependencies";
export { cardEdits, editFields, requireNotItsWorker } from "./edit";
export { loadFaces, placementOf } from "./faces";
export { cardGuard, cardsGuard } from "./guard";
export { linkCards, unlinkCards } from "./link";
export { annotateCard, type CardChanges, type CardEvent, moveCard, noteOnCard, requireMove } from "./move";
export { reclaimCard, requireMayReclaim, takeBack } from "./reclaim";
export {
  giveBackRounds,
  promoteCard,
  release,
  requireMayPromote,
  requireMayRelease,
  requireMayUnblock,
  unblockCard,
} from "./release";
export { reopenCard, reopenDoneCard, requireMayReopen, requireNoReviewingRun } from "./reopen";
export { markAwaited, markRoutable, markUnroutable, resolves } from "./routing";
export { type RunEnding, recordInstantRun } from "./run-ending";
export { requireMaySchedule, scheduleCard, wakeCard } from "./schedule";
export { requireMayShelve, shelveCard } from "./shelve";
export { BRIEF_COLUMNS, type CardRow, loadCard, loadOpenCard, seesCard } from "./store";
export { toCardBrief, toCardView } from "./view";
export { VITAL_COLUMNS, withVitals } from "./vitals";
export { watcherNames } from "./watchers";
