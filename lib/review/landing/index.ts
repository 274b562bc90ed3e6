export { landingsOf } from "./answer";
export { destinationOf } from "./destination";
export { failsAsOverridden, replacedIn } from "./evidence";
export { cardOf, recordFailure, recordLanded, recordOpened, returnToMaker } from "./outcomes";
export { landCard, requireAcceptedWork, requireMayLand, wasApproved } from "./queue";
export { requireMayRevert, revertCard } from "./revert";
export { describeConflict, describeOverriddenGate, describeRedGates } from "./words";
