export { appendEvent, type NewEvent } from "./append";
export { latestCursor, listEvents, readEvents, toEventView } from "./list";
