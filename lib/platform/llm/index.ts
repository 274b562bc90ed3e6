export { askForJson, type ModelAnswer } from "./ask";
export { type FailureFacts, factsOf, unusableAnswer } from "./failures";
export { loadModel, modelFor } from "./store";
