export { landingsOf, toLandingView } from "./answer";
export { destinationOf } from "./destination";
export { cardOf, recordFailure, recordLanded, recordOpened, returnToMaker } from "./outcomes";
export { landCard, requireAcceptedParents, requireMayLand } from "./queue";
export { requireMayRevert, revertCard } from "./revert";
export { describeConflict, describeRedGates } from "./words";
