import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { TOOLSETS } from "@/lib/model/lanes";
import { MCP_SERVER, type Preset } from "@/lib/runner/agents/preset";
import { chooseEffort } from "@/lib/runner/agents/session-options";

const TOOLS: Record<string, string[]> = {
  read: ["Read", "Glob", "Grep"],
  edit: ["Edit", "Write", "NotebookEdit"],
  terminal: ["Bash", "TaskStop"],
  web: ["WebFetch", "WebSearch"],
} satisfies Record<(typeof TOOLSETS)[number], string[]>;

/** Claude Code, through its official ACP adapter. */
export const claude: Preset = {
  name: "Claude Code",
  install: "Install its adapter, which needs Node 22: npm install -g @agentclientprotocol/claude-agent-acp",
  noisy: true,
  costSurvivesLoad: true,

  launch({ assignment: { lane, card }, runFolder }) {
    const { program, toolsets } = lane.config;
    // The adapter would hand a server that came by ACP to Claude Code as an argument, for any user to list.
    const mcpFile = join(runFolder, `mcp-${randomUUID()}.json`);
    const options = {
      extraArgs: { "mcp-config": mcpFile },
      allowedTools: [`mcp__${MCP_SERVER}`],
      allowDangerouslySkipPermissions: false,
      promptSuggestions: false,
      // The user's other MCP servers would be a way round the limit.
      ...(toolsets && { tools: toolsets.flatMap((name) => TOOLS[name] ?? []), strictMcpConfig: true }),
    };
    return {
      program: program ?? "claude-agent-acp",
      args: [],
      // The session's model option offers only a few models, whereas this variable takes any name.
      env: card.model ? { ANTHROPIC_MODEL: card.model } : undefined,
      sessionMeta: { claudeCode: { options } },
      mcpFile,
    };
  },

  async configure(options, setting) {
    // In the other modes, the agent answers some of its own requests, and the lane's policy never sees them.
    await options.set("mode", "default");
    const { provider } = setting.assignment.card;
    if (provider)
      await setting.output.note(`Claude Code has no setting for the provider, so "${provider}" is not used.`);
    await chooseEffort(options, setting);
  },
};
