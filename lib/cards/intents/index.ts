export { listIntents, loadIntents } from "./list";
export { beginIntent, finishIntent } from "./record";
export type { IntentView } from "./view";
