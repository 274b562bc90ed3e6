export { appendEvent } from "./append";
export { latestCursor, payloadOf, readEvents } from "./list";
export { serveEvents } from "./served";
