export { appendEvent } from "./append";
export { latestCursor, listEvents, payloadOf, readEvents, toEventView } from "./list";
