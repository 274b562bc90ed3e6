export { httpClient } from "./client";
export { type Server, send } from "./request";
export { followStream } from "./stream";
