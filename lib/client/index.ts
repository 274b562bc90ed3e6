export { httpClient } from "./client";
export type { Server } from "./request";
export { followStream, type StreamMessage } from "./stream";
