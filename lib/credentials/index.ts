export { actorBehind, authenticate, personActor, requireLiveRun } from "./authenticate";
export { issueCredential } from "./issue";
