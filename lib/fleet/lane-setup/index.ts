export { findAgents } from "./discover";
export { listProfiles } from "./hermes";
export { readProfile } from "./hermes-profile";
