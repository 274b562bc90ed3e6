export { indexBatch, indexTokens } from "./indexing";
export { type Matches, matchingSeqs } from "./matching";
export { searchCards } from "./search";
export { similarCards } from "./similar";
