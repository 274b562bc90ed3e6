export { actorBehind, authenticate, personActor, requireLiveRun, runActor } from "./authenticate";
export { issueCredential } from "./issue";
