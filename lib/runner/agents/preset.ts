import type { LoadSessionResponse, PromptResponse, RequestPermissionRequest } from "@agentclientprotocol/sdk/unstable";
import type { UsageReport } from "@/lib/model/views/runner";
import type { DriverSetting, Failure } from "@/lib/runner/driver";
import type { SessionOptions } from "./session-options";

/** The name under which an agent knows the board's MCP server. */
export const MCP_SERVER = "muster";

export interface Launch {
  program: string;
  args: string[];
  /** Added to the run's environment. The agent's shell inherits it. */
  env?: Record<string, string>;
  /** Sent as `_meta` with `session/new` and `session/load`. */
  sessionMeta?: Record<string, unknown>;
  /** A new path in the run's folder. If set, the agent reads its MCP server there as it starts, and gets none by ACP. */
  mcpFile?: string;
}

/** What sets one ACP agent apart from the others. It never sees the MCP token. */
export interface Preset {
  /** How messages name the agent. */
  name: string;
  /** A sentence that says how to get the program, for when it is missing. */
  install: string;
  /** Throws a `SetupError` (failures.ts) if the lane asks for what the agent cannot do, such as a limit on its toolsets. */
  launch(setting: DriverSetting, missingSkills?: string[]): Launch | Promise<Launch>;
  /** Sets the session's options before its first prompt. The default is `chooseCardOptions`. */
  configure?(options: SessionOptions, setting: DriverSetting): Promise<void>;
  /**
   * Whether a request is for one of the board's tools, which need no permission. Its `toolCall` includes what the agent
   * said of that call earlier. A model can write a title, so the answer must not rest on the title. The default goes by
   * `name`.
   */
  isBoardTool?(request: RequestPermissionRequest): boolean;
  /** Finds the failure in a turn, for an agent that ends its turn normally when its provider has failed. */
  failureIn?(end: { reply: string; response: PromptResponse }): Failure | null;
  /** What the agent reports of a turn outside ACP's own fields. */
  usageIn?(response: PromptResponse): UsageReport;
  /**
   * Whether the session was loaded, for an agent that answers `session/load` without an error when it has no such
   * session.
   */
  wasLoaded?(response: LoadSessionResponse | null): boolean;
  /** Set if the agent takes MCP servers over HTTP without saying so. */
  takesHttpMcp?: boolean;
  /** Set if a prompt's token counts are the totals of the process so far, and not those of the turn. */
  cumulativeTokens?: boolean;
  /** Set if the cost of a loaded session goes on from its earlier total, without that total being reported first. */
  costSurvivesLoad?: boolean;
  /** Set if stderr is too noisy for the log. Its end is still shown when the agent dies. */
  noisy?: boolean;
}
