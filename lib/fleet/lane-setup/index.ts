export { discoverAgents, findAgents } from "./discover";
export { listProfiles } from "./hermes";
export { readProfile } from "./hermes-profile";
export { followLaneTest, startLaneTest, tidyLaneTests } from "./probe";
export { findPrograms } from "./programs";
