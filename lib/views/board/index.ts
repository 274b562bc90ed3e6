export { boardColumn, boardMatches, boardSnapshot } from "./board";
export { showCard, whyCard } from "./card";
export { filterFields, groupField } from "./filter";
export { boardGraph } from "./graph";
export { liveActivity, liveChanges } from "./live";
export { showRunSteps } from "./steps";
