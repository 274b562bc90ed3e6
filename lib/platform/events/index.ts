export { appendEvent } from "./append";
export { latestCursor, payloadOf, readEvents, toEventView } from "./list";
