import type { FoundAgentView } from "@/lib/model/views/lane-setup";
import type { Environment } from "@/lib/platform/system/environment";
import { findPrograms } from "@/lib/platform/system/programs";
import { found } from "./found";
import { readVersion } from "./programs";

const ADAPTED = [
  {
    kind: "claude",
    description: "Claude Code",
    adapter: "claude-agent-acp",
    needs: ", which needs Node 22",
    variables: ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR"],
  },
  {
    kind: "codex",
    description: "Codex",
    adapter: "codex-acp",
    needs: "",
    variables: ["CODEX_HOME"],
  },
] as const;

/** Each adapter brings its own copy of the agent, so the adapter alone is enough. */
export function findAdaptedAgents(env: Environment): FoundAgentView[] {
  return ADAPTED.flatMap(({ kind, description, adapter, needs, variables }) => {
    const lane = { name: kind, kind, description, pass_env: variables.filter((name) => env[name]) };
    const [path] = findPrograms(adapter, env);
    if (path) return found({ lane, path });
    const [agent] = findPrograms(kind, env);
    if (!agent) return [];
    const problem = `${description} is installed, but not its ACP adapter${needs}.`;
    return found({ lane, path: agent, problem, install: `npm install -g @agentclientprotocol/${adapter}` });
  });
}

/** Both major versions of opencode install a command of that name, so only its version tells them apart. */
export async function findOpencode(env: Environment): Promise<FoundAgentView[]> {
  const lane = { name: "opencode", kind: "opencode", description: "opencode" } as const;
  const plain = findPrograms("opencode", env);
  const unfit: FoundAgentView[] = [];
  for (const path of [...plain, ...findPrograms("opencode2", env)]) {
    const version = await readVersion(path, env);
    if (version && Number.parseInt(version, 10) >= 2) {
      return [found({ lane: path === plain[0] ? lane : { ...lane, program: path }, path, version })];
    }
    const problem = `${version ? `This is opencode ${version}` : "It did not answer --version"}. A lane needs version 2.`;
    unfit.push(found({ lane, path, version, problem, install: "npm install -g @opencode/cli" }));
  }
  return unfit.slice(0, 1);
}
