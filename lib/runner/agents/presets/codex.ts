import { z } from "zod";
import { clip } from "@/lib/model/format";
import { providerFailure, SetupError } from "@/lib/runner/agents/failures";
import { MCP_SERVER, type Preset } from "@/lib/runner/agents/preset";

const ERROR_CHARACTERS = 1000;

const ownConfig = z.looseObject({ features: z.looseObject({}).optional() });
const boardCall = z.object({ server: z.literal(MCP_SERVER) });

/** Ways to act that belong to no toolset, so a lane that limits its tools has none of them. */
const OTHER_FEATURES = ["apps", "browser_use", "computer_use", "image_generation", "multi_agent", "plugins"];

/** How Codex words a failed request, which its adapter passes on as the last line of an ordinary reply. */
const REQUEST_ERROR =
  /^(exceeded retry limit, last status: |unexpected status \d{3}|stream disconnected before completion)/;

/** Codex, through its official ACP adapter. */
export const codex: Preset = {
  name: "Codex",
  install: "Install its adapter: npm install -g @agentclientprotocol/codex-acp",

  launch({ assignment: { lane, card }, env, confinement }) {
    const { program, toolsets } = lane.config;
    const lacks = (toolset: string): boolean => toolsets !== null && !toolsets.includes(toolset);
    const off = [
      ...(toolsets ? OTHER_FEATURES : []),
      ...(lacks("terminal") ? ["shell_tool"] : []),
      ...(lacks("read") ? ["view_image"] : []),
    ];
    const hasOwnSandbox = confinement.level === "none" || confinement.nested;
    const own = readOwnConfig(env.CODEX_CONFIG);
    const config = {
      ...own,
      ...(card.model && { model: card.model }),
      ...(card.reasoning_effort && { model_reasoning_effort: card.reasoning_effort }),
      ...(lacks("web") && { web_search: "disabled" }),
      features: { ...own.features, ...Object.fromEntries(off.map((feature) => [feature, false])) },
    };
    return {
      program: program ?? "codex-acp",
      args: [],
      env: {
        CODEX_CONFIG: JSON.stringify(config),
        // In the adapter's default mode a model answers requests for permission, and the lane's policy never sees them.
        INITIAL_AGENT_MODE: lacks("edit") ? "read-only" : hasOwnSandbox ? "workspace-write" : "agent-full-access",
        NO_BROWSER: "1",
        ...(card.provider && { MODEL_PROVIDER: card.provider }),
      },
    };
  },

  // The config has chosen the model already, and accepts models that the session does not list.
  configure: async () => {},

  failureIn({ reply }) {
    const last = reply.slice(reply.lastIndexOf("\n") + 1);
    if (!REQUEST_ERROR.test(last)) return null;
    return (
      providerFailure(last) ?? { outcome: "crashed", error: `Codex's request failed: ${clip(last, ERROR_CHARACTERS)}` }
    );
  },

  isBoardTool: ({ _meta, toolCall }) =>
    _meta?.is_mcp_tool_approval === true && boardCall.safeParse(toolCall.rawInput).success,
};

function readOwnConfig(json = "{}"): z.output<typeof ownConfig> {
  try {
    return ownConfig.parse(JSON.parse(json));
  } catch {
    throw new SetupError("The lane's CODEX_CONFIG must be a JSON object.");
  }
}
