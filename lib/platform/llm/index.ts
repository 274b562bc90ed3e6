export { askForJson, type ModelAnswer, type ModelQuestion, UnusableAnswer } from "./ask";
export { addModel, listModels, removeModel, testModel, updateModel } from "./manage";
export { loadModel, modelFor } from "./store";
