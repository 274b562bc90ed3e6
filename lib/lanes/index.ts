export { addLane, removeLane, updateLane } from "./manage";
export { configOf, isPaused, laneKey, loadLane, spawnsWorkers, toLaneView } from "./store";
