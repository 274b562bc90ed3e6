export { handleRequest } from "./handler";
export { type Served, serveApi } from "./node-server";
export { closeStreams } from "./open-streams";
export { credentialOf, requireKnownHost, SESSION_COOKIE, sessionCookie } from "./security";
export { limitRequests, limitSignIns } from "./throttle";
