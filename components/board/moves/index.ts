export { BoardMoves } from "./board-moves";
export { useDropColumn } from "./drop-column";
export { Movable } from "./movable";
export { useShownSnapshot } from "./shown";
