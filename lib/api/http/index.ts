export { handleRequest } from "./handler";
export { type Served, serveApi, serveOnLoopback } from "./node-server";
export { closeStreams } from "./open-streams";
export { relayRequest } from "./relay";
export { credentialOf, requireKnownHost, SESSION_COOKIE, sessionCookie } from "./security";
export { limitRequests, limitSignIns } from "./throttle";
