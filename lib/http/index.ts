export { handleRequest } from "./handler";
export { type Served, serveApi } from "./node-server";
export { credentialOf, requireKnownHost, SESSION_COOKIE, sessionCookie } from "./security";
export { closeStreams } from "./stream";
export { limitRequests, limitSignIns } from "./throttle";
