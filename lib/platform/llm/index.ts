export { askForJson, type ModelAnswer, UnusableAnswer } from "./ask";
export { loadModel, modelFor } from "./store";
