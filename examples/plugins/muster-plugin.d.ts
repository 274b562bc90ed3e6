/**
 * Version 1 of the interface of a plugin lane. Fields may be added to it; none is removed or changes its meaning.
 * A plugin is an ES module that exports `apiVersion` and `spawn`.
 */
export interface Plugin {
  apiVersion: 1;
  spawn: Spawn;
}

/** Called once for each turn of a run. The turn lasts until it returns; returning nothing is an empty reply. */
export type Spawn = (turn: PluginTurn) => PluginResult | undefined | Promise<PluginResult | undefined>;

export interface PluginTurn {
  /** The turn's number, from 1. A run gets another turn when its hand-off is turned down. */
  number: number;
  runId: number;
  card: { id: string; board: string; tenant: string | null; skills: string[] };
  /** `toolsets` is null if the lane allows all. The plugin itself must keep to them. */
  lane: { name: string; toolsets: string[] | null };
  /** The card's model, or else the lane's. */
  model: string | null;
  provider: string | null;
  effort: string | null;
  /** All that a worker with no history needs to know. */
  prompt: string;
  /** The shorter message that replaces `prompt` for an agent that remembers an earlier turn of this run. */
  followUp: string | null;
  /** A `sessionId` that an earlier run of this card reported. */
  resumeSession: string | null;
  workspace: string;
  /** A worker's environment, with the lane's variables, MUSTER_URL and MUSTER_TOKEN. */
  env: Record<string, string>;
  /** The board's tools over MCP, with this bearer token. */
  mcp: { url: string; token: string };
  /** Aborts when the turn is over or is cut short. */
  signal: AbortSignal;
  /** Adds a line to the run's log, without its secrets. */
  log(line: string): Promise<void>;
  /** Runs a program as a worker of this run: in the workspace, with `env`, logged, and stopped with the run. */
  exec(program: string, args?: string[], options?: ExecOptions): Promise<ExecResult>;
  /** Answers by the lane's permissions, which may mean waiting for a person. */
  askPermission(action: { title: string; detail: string }): Promise<boolean>;
  /** Counts are added to the run's totals. */
  reportUsage(usage: PluginUsage): Promise<void>;
}

export interface ExecOptions {
  env?: Record<string, string>;
  /** Text for the program's stdin, which is then closed. */
  input?: string;
}

export interface ExecResult {
  /** The exit code, or null if a signal ended the program. */
  code: number | null;
  signal: string | null;
  /** The output without its secrets. A long text keeps only its first and last 40,000 characters. */
  stdout: string;
  stderr: string;
}

export interface PluginUsage {
  sessionId?: string;
  model?: string;
  inputTokens?: number;
  outputTokens?: number;
  cachedTokens?: number;
  costUsd?: number;
}

export type PluginResult =
  /** In a lane that finishes on exit, this completes the card. In any other, the worker must have reported. */
  | { reply: string }
  /** A failed attempt. With a `cause`, it pauses the lane instead, and costs the card no attempt. */
  | { error: string; cause?: "rate_limited" | "unauthorized"; retryAfterSeconds?: number };
