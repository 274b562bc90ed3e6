import type { ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { systemClock } from "@/lib/platform/system/clock";
import { within } from "@/lib/platform/system/deadline";
import type { Driver, DriverSetting, Failure, Turn, TurnEnd } from "@/lib/runner/driver";
import { AgentProcess } from "./agent-process";
import { Conversation } from "./conversation";
import { isRequestError, requestFailure, SetupError } from "./failures";
import { withMcpFile } from "./mcp-file";
import type { Preset } from "./preset";
import { ToolLoop } from "./tool-loop";

const START_SECONDS = 180;
const CANCEL_SECONDS = 5;

/** Keeps one ACP agent for a run. One per run, since some agents mix up the MCP servers of two sessions. */
export class AgentDriver implements Driver {
  /** After it reports, an agent calls its model once more, and only then gives its token counts. */
  readonly graceSeconds = 30;
  private process: AgentProcess | undefined;
  private conversation: Conversation | undefined;
  private turn: Promise<TurnEnd> | undefined;
  private prompting = false;
  private cutShort = false;
  private readonly loop: ToolLoop;
  private looped: Failure | undefined;

  constructor(
    private readonly preset: Preset,
    private readonly setting: DriverSetting,
  ) {
    this.loop = new ToolLoop(setting.assignment.tool_failure_limit, setting.output.redactor);
  }

  runTurn(turn: Turn): Promise<TurnEnd> {
    this.cutShort = false;
    this.looped = undefined;
    this.turn = this.attempt(turn).then((end) => this.looped ?? end);
    return this.turn;
  }

  async endTurn(): Promise<void> {
    if (!this.turn) return;
    this.cutShort = true;
    if (this.prompting) {
      // An agent that does not get the cancellation is ended below.
      this.conversation?.cancel().catch(() => {});
      if (await within(systemClock, CANCEL_SECONDS, Promise.allSettled([this.turn]))) return;
    }
    await this.process?.kill();
  }

  async close(): Promise<void> {
    await this.process?.close();
  }

  private async attempt(turn: Turn): Promise<TurnEnd> {
    try {
      const conversation = await this.conversationFor(turn);
      if (this.cutShort) return { reply: "" };
      this.prompting = true;
      return this.setting.output.redactor.value(await conversation.prompt(turn));
    } catch (error) {
      if (this.cutShort) return { reply: "" };
      return this.setting.output.redactor.value(await this.explain(error));
    } finally {
      this.prompting = false;
      this.turn = undefined;
    }
  }

  /** The first turn's tokens last for the whole run, so only an agent that has died is started again. */
  private async conversationFor(turn: Turn): Promise<Conversation> {
    const { preset, setting } = this;
    if (this.conversation && this.process?.connected) return this.conversation;
    const resumeSession = this.conversation?.sessionId ?? turn.resumeSession;
    await this.close();
    this.process = undefined;
    this.conversation = undefined;

    const launch = await preset.launch(setting, turn.missingSkills);
    const conversation = new Conversation(preset, setting, (call) => this.onCallOver(call));
    const env = { ...launch.env, MUSTER_TOKEN: turn.token };
    this.process = await AgentProcess.start({ ...launch, env }, preset, setting, conversation.app);
    if (this.cutShort) await this.process.kill();

    const { agent } = this.process.connection;
    const open = (): Promise<void> => conversation.open(agent, { ...turn, resumeSession }, launch);
    const opened = (launch.mcpFile ? withMcpFile(launch.mcpFile, turn.mcp, open) : open()).then(() => true);
    if (!(await within(systemClock, START_SECONDS, opened))) {
      throw new SetupError(
        `${preset.name} opened no session in ${START_SECONDS} s. Check that it speaks ACP on stdio.`,
      );
    }
    this.conversation = conversation;
    return conversation;
  }

  private onCallOver(call: ToolCallUpdate): void {
    // Calls that fail because the turn is being cancelled say nothing about the agent.
    if (this.cutShort) return;
    this.looped = this.loop.see(call);
    // Whatever cannot be ended here is swept when the run ends.
    if (this.looped) this.endTurn().catch(() => {});
  }

  private async explain(error: unknown): Promise<Failure> {
    const outcome = this.prompting ? "crashed" : "spawn_failed";
    if (error instanceof SetupError) return { outcome: "spawn_failed", error: error.message };
    if (isRequestError(error)) return requestFailure(error, this.preset.name, outcome);
    if (this.process && !this.process.connected) return this.process.death(outcome);
    throw error;
  }
}
