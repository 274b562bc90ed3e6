import type { PromptResponse } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { findProgram } from "@/lib/platform/system/programs";
import { missingProgram } from "@/lib/runner/agents/agent-process";
import { providerFailure, rateLimited } from "@/lib/runner/agents/failures";
import { MCP_SERVER, type Preset } from "@/lib/runner/agents/preset";
import { layOutScript } from "@/lib/runner/agents/script-file";
import launcher from "./hermes_launcher.py?raw";
import { pythonOf } from "./hermes-python";

/** Hermes runs commands in a login shell, and Debian's /etc/profile resets its PATH, which loses `muster`. */
const RESTORE_PATH = `: "\${MUSTER_PATH:=$PATH}"
case ":$PATH:" in
  *":\${MUSTER_PATH%%:*}:"*) ;;
  *) PATH="$MUSTER_PATH:$PATH" ;;
esac
if [ -n "\${MUSTER_BASH_ENV:-}" ]; then . "$MUSTER_BASH_ENV"; fi
`;

/** What the launcher adds to the answer to a prompt. */
const turnOutcome = z
  .object({ model: z.string(), cost_usd: z.number(), error: z.string(), reason: z.string().nullable() })
  .partial();

function outcomeOf(response: PromptResponse): z.output<typeof turnOutcome> {
  return turnOutcome.safeParse(response._meta?.muster).data ?? {};
}

export const hermes: Preset = {
  name: "Hermes",
  install: "Install Hermes with: pip install 'hermes-agent[acp,mcp]'.",
  takesHttpMcp: true,
  cumulativeTokens: true,
  noisy: true,

  launch({ assignment: { card, lane }, env, runFolder, workspace }, skills = card.skills) {
    const name = lane.config.program ?? "hermes";
    const program = findProgram(name, env);
    if (!program) throw missingProgram(name, hermes);
    const script = layOutScript(runFolder, "hermes_launcher.py", launcher);
    const profile = lane.config.profile ?? lane.name;
    const { model, provider, reasoning_effort: effort } = card;
    const settings = { server: MCP_SERVER, profile, model, provider, effort, skills, toolsets: lane.config.toolsets };
    return {
      program: pythonOf(program, env),
      args: [script, JSON.stringify(settings)],
      env: {
        HERMES_PROFILE: profile,
        TERMINAL_CWD: workspace,
        ...(card.tenant && { HERMES_TENANT: card.tenant }),
        BASH_ENV: layOutScript(runFolder, "restore-path.sh", RESTORE_PATH),
        MUSTER_PATH: env.PATH ?? "",
        MUSTER_BASH_ENV: env.BASH_ENV ?? "",
      },
    };
  },

  // The launcher has chosen the model and effort. Choosing over ACP would rebuild the agent without the board's tools.
  configure: async () => {},

  wasLoaded: (response) => response?.modes != null,

  usageIn(response) {
    const { model, cost_usd } = outcomeOf(response);
    return { ...(model && { model }), ...(cost_usd !== undefined && cost_usd > 0 && { cost_usd }) };
  },

  failureIn({ response }) {
    const { error, reason } = outcomeOf(response);
    if (error === undefined) return null;
    if (reason === "rate_limit" || reason === "billing") return rateLimited(error);
    return providerFailure(error) ?? { outcome: "crashed", error: `Hermes could not finish its turn: ${error}` };
  },
};
