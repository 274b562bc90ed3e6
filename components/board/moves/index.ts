export { BoardMoves } from "./board-moves";
export { useDropColumn } from "./drop-column";
export { Movable } from "./movable";
export { Pinned } from "./pinned";
export { type ShownBoard, useShownCards, useSteadyBoard } from "./shown";
export { useMovesStore } from "./store";
