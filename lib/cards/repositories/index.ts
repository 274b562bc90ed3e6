export { askChore, askToLook, awaitChore, dropChores, standInIfAlone, transitPath } from "./chores";
export {
  distinctGates,
  ensureRepository,
  giveRepository,
  identifyRepository,
  noteFacts,
  repositoryElsewhere,
  withRepositoryGates,
} from "./identify";
export { forgetPlacesOn, removeRepository, warningsOfHome } from "./remove";
export {
  briefFor,
  freeName,
  hostAnswers,
  loadNamedRepository,
  loadRepository,
  methodOf,
  outOfReach,
  repositoryOf,
} from "./store";
