export { httpClient } from "./client";
export { type Server, send } from "./request";
export { followStream, type StreamMessage } from "./stream";
