export { discoverAgents } from "./discover";
export { followLaneTest, startLaneTest, tidyLaneTests } from "./probe";
