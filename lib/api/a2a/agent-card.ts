import { VERSION } from "@/lib/model/version";
import type { LaneView } from "@/lib/model/views/fleet";
import { type Place, ROUTING } from "./session";

const MODES = ["text/plain", "application/json", "*/*"];

const REQUEST_WORK = {
  id: "request-work",
  name: "Request work",
  description:
    "Send text, data and files. They become a card, whose questions and result come back. " +
    "The message's metadata may name a board, assignee, priority and title.",
  tags: ["kanban", "delegation"],
};

/** One card with the fields of both dialects. Without lanes it says nothing about this install but its version. */
export function agentCard({ origin, query }: Place, lanes: LaneView[] = []): object {
  const endpoint = new URL("/api/a2a", origin);
  endpoint.search = new URLSearchParams([...query].filter(([key]) => ROUTING.some((own) => own === key))).toString();
  const url = endpoint.href;
  return {
    name: "Muster",
    description: "A board on which agents and people get work done. A result comes back once it has passed its checks.",
    version: VERSION,
    supportedInterfaces: ["1.0", "0.3"].map((protocolVersion) => ({
      url,
      protocolBinding: "JSONRPC",
      protocolVersion,
    })),
    capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: true },
    securitySchemes: { bearer: { type: "http", scheme: "bearer", httpAuthSecurityScheme: { scheme: "bearer" } } },
    securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills: [REQUEST_WORK, ...lanes.map(toSkill)],
    // The rest is for 0.3 alone.
    url,
    preferredTransport: "JSONRPC",
    protocolVersion: "0.3.0",
    security: [{ bearer: [] }],
    supportsAuthenticatedExtendedCard: true,
  };
}

function toSkill({ name, description }: LaneView): object {
  const how = `To choose it, set "assignee" to "${name}" in the message's metadata.`;
  return { id: `lane:${name}`, name, description: `${description}\n\n${how}`.trim(), tags: ["lane"] };
}
