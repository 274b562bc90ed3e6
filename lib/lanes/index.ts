export { addLane, removeLane, updateLane } from "./manage";
export { configOf, declaredModel, isPaused, laneKey, loadLane, spawnsWorkers, toLaneView } from "./store";
