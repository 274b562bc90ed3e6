export { addLane } from "./manage";
export { offersOf, servedBy } from "./offers";
export { pauseBoardUntil, pauseLaneUntil, requireNotPaused } from "./pause";
export { declaredModel, isPaused, laneKey, loadLane, spawnsWorkers, toLaneView } from "./store";
export { whyNoHostConfines } from "./unconfinable";
