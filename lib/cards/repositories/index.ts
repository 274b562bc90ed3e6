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
export { briefFor, hostAnswers, loadRepository, methodOf, outOfReach, repositoryOf } from "./store";
