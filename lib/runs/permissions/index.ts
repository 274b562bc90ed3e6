export { closeAsks, openAsk } from "./asks";
export { openErrandAsk } from "./errand-asks";
