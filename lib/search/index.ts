export { indexBatch } from "./indexing";
export { type Matches, matchingCardIds } from "./matching";
export { searchCards } from "./search";
export { similarCards } from "./similar";
