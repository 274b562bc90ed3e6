export { moveCards } from "./move-cards";
