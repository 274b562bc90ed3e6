export { standingOf } from "./plain-words";
export { requireAssignee, requireMayRoute, routeCard } from "./route";
