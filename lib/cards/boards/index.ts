export { archiveBoard, restoreBoard } from "./archive";
export { createBoard } from "./create";
export { listBoards, showBoard } from "./list";
export { boardStats } from "./stats";
export {
  countByStatus,
  envOf,
  loadBoard,
  loadOpenBoard,
  openBoardSlugs,
  policyOf,
  requireOpenBoard,
  toBoardView,
  toPauseView,
} from "./store";
export { updateBoard } from "./update";
