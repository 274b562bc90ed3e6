export { loadIntents } from "./list";
export type { IntentView } from "./view";
