export { handleRequest } from "./handler";
export { type Served, serveApi, serveOnLoopback } from "./node-server";
export { closeStreams } from "./open-streams";
export { relayRequest } from "./relay";
export { credentialOf, requireKnownHost, requireSameOrigin, sessionCookie } from "./security";
export { limitSignIns } from "./sign-in-pace";
export { limitRequests } from "./throttle";
