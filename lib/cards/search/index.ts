export { indexBatch, indexTokens } from "./indexing";
export { matchingSeqs } from "./matching";
export { similarCards } from "./similar";
