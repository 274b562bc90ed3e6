export { boardColumn, boardSnapshot } from "./board";
export { showCard, whyCard } from "./card";
export { liveActivity, liveChanges } from "./live";
