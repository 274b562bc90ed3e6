export { boardColumn, boardMatches, boardSnapshot } from "./board";
export { showCard, whyCard } from "./card";
export { filterFields, groupField } from "./filter";
export { liveActivity, liveChanges } from "./live";
export { boardGraph } from "./graph";
