export { addLane, removeLane, updateLane } from "./manage";
export { type Offer, offersOf, servedBy } from "./offers";
export { configOf, declaredModel, isPaused, laneKey, loadLane, spawnsWorkers, toLaneView } from "./store";
