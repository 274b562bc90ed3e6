export { askForJson, type ModelAnswer, type ModelQuestion, UnusableAnswer } from "./ask";
export { withDeadline } from "./deadline";
export { addModel, listModels, removeModel, testModel, updateModel } from "./manage";
export { loadModel, modelFor } from "./store";
