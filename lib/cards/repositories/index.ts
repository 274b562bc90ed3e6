export { askChore, awaitChore, dropChores, standInIfAlone, transitPath } from "./chores";
export {
  distinctGates,
  ensureRepository,
  giveRepository,
  identifyRepository,
  noteFacts,
  repositoryElsewhere,
  withRepositoryGates,
} from "./identify";
export { forgetPlacesOn, warningsOfHome } from "./remove";
export {
  briefFor,
  hostAnswers,
  loadNamedRepository,
  loadRepository,
  methodOf,
  outOfReach,
  repositoryOf,
} from "./store";
