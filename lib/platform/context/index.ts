export { checkMoves, type MoveGuard } from "./check-moves";
export { type App, type Context, inReadTransaction, inWriteTransaction, type WriteContext } from "./context";
export { requireAsSeen, type Sayings, type SeenGuard, seenField, takesSeen, tellChanges } from "./guard";
export { NotedRefusal } from "./noted-refusal";
export {
  type Download,
  guardOf,
  inputOf,
  type Operation,
  read,
  type TaskContext,
  task,
  type Upload,
  write,
} from "./operation";
export { boardScope, FENCE_MESSAGE, forbid, requireAccess, requirePermission } from "./permit";
export { requireConsent } from "./removal";
export { readSetting, writeSetting } from "./settings";
export { tenantsMatching } from "./tenants";
export { waitFor } from "./wait";
