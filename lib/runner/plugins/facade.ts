import type { DriverSetting, Turn } from "../driver";
import { Excerpt } from "../excerpt";
import type { ExecOptions, ExecResult, PluginTurn } from "./api";

export const KEPT_CHARACTERS = 40_000;

/** What a plugin sees of a turn. It holds copies, so that nothing a plugin changes reaches the runner. */
export function pluginTurn(setting: DriverSetting, turn: Turn, signal: AbortSignal): PluginTurn {
  const { card, lane, board, run_id: runId } = structuredClone(setting.assignment);
  const turnEnv = { MUSTER_TOKEN: turn.token, MUSTER_TURN: String(turn.number) };

  async function exec(program: string, args: string[] = [], { env, input }: ExecOptions = {}): Promise<ExecResult> {
    signal.throwIfAborted();
    const child = await setting.spawn(program, args, { ...turnEnv, ...env });
    const stop = (): void => void setting.tree.end(child.identity);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    const stdout = new Excerpt(KEPT_CHARACTERS, KEPT_CHARACTERS);
    const stderr = new Excerpt(KEPT_CHARACTERS, KEPT_CHARACTERS);
    const captures = [
      setting.output.capture(child.stdout, stdout.add),
      setting.output.capture(child.stderr, stderr.add),
    ];
    child.stdin.end(input);
    const exit = await child.exited;
    signal.removeEventListener("abort", stop);
    await Promise.all(captures.map((capture) => capture.drain()));
    return { ...exit, stdout: stdout.toString(), stderr: stderr.toString() };
  }

  return {
    number: turn.number,
    runId,
    card: { id: card.id, board, tenant: card.tenant, skills: card.skills },
    lane: { name: lane.name, toolsets: lane.config.toolsets },
    model: card.model,
    provider: card.provider,
    effort: card.reasoning_effort,
    prompt: turn.prompt,
    followUp: turn.followUp,
    resumeSession: turn.resumeSession,
    workspace: setting.workspace,
    env: { ...setting.env, ...turnEnv },
    mcp: { ...turn.mcp },
    signal,
    exec,
    log: (line) => setting.output.write(`${line}\n`),
    askPermission: ({ title, detail }) => setting.askPermission({ title, detail }),
    reportUsage: (usage) =>
      setting.reportUsage({
        session_id: usage.sessionId,
        model: usage.model,
        input_tokens: usage.inputTokens,
        output_tokens: usage.outputTokens,
        cached_tokens: usage.cachedTokens,
        cost_usd: usage.costUsd,
      }),
  };
}
