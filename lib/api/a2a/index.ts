export { agentCard } from "./agent-card";
export { refusalEnvelope } from "./errors";
export { serveA2aRequest } from "./serve";
export type { Place, Watch } from "./session";
