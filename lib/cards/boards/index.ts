export { archiveBoard, restoreBoard } from "./archive";
export { createBoard } from "./create";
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
