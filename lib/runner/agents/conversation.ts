import {
  type AgentCapabilities,
  type ClientApp,
  type ClientContext,
  client,
  type NewSessionRequest,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
  type ToolCallUpdate,
} from "@agentclientprotocol/sdk/unstable";
import { VERSION } from "@/lib/model/version";
import type { DriverSetting, Turn, TurnEnd } from "@/lib/runner/driver";
import { Activity } from "./activity";
import { isRequestError, SetupError } from "./failures";
import { answerPermission, CANCELLED } from "./permissions";
import { type Launch, MCP_SERVER, type Preset } from "./preset";
import { chooseCardOptions, SessionOptions } from "./session-options";
import { UsageMeter } from "./usage";

/** One ACP session: opened or loaded, then prompted once for each turn. */
export class Conversation {
  readonly app: ClientApp = client({ name: "muster" })
    .onNotification("session/update", ({ params }) => this.onUpdate(params))
    .onRequest("session/request_permission", ({ params }) => this.onPermission(params));
  /** Whether the agent knows what was said in earlier turns. */
  private remembers = false;
  private prompted = false;
  private options: SessionOptions | undefined;
  /** Set only during a prompt, so that history which the agent replays is not logged again. */
  private activity: Activity | undefined;
  private reporting: Promise<unknown> = Promise.resolve();
  private readonly questions = new Set<() => void>();
  private readonly meter: UsageMeter;

  constructor(
    private readonly preset: Preset,
    private readonly setting: DriverSetting,
    private readonly onCallOver: (call: ToolCallUpdate) => void,
  ) {
    this.meter = new UsageMeter(preset.cumulativeTokens ?? false);
  }

  get sessionId(): string | undefined {
    return this.options?.sessionId;
  }

  async open(
    agent: ClientContext,
    { mcp, resumeSession, resumeCostUsd }: Turn,
    { sessionMeta, mcpFile }: Launch,
  ): Promise<void> {
    const { preset, setting } = this;
    const { agentCapabilities: can = {} } = await agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "muster", version: VERSION },
      clientCapabilities: {},
    });
    if (!can.mcpCapabilities?.http && !preset.takesHttpMcp) {
      throw new SetupError(
        `${preset.name} does not take MCP servers over HTTP, so it could not report to the board. Update it, or run it in a command lane.`,
      );
    }
    const headers = [{ name: "Authorization", value: `Bearer ${mcp.token}` }];
    const request: NewSessionRequest = {
      cwd: setting.workspace,
      mcpServers: mcpFile ? [] : [{ type: "http", name: MCP_SERVER, url: mcp.url, headers }],
      _meta: sessionMeta,
    };
    this.options = resumeSession ? await this.load(agent, can, request, resumeSession) : undefined;
    this.remembers = this.options !== undefined;
    if (this.remembers && preset.costSurvivesLoad) this.meter.cost({ amount: resumeCostUsd, currency: "USD" });
    if (!this.options) {
      const { sessionId, configOptions } = await agent.request("session/new", request);
      this.options = new SessionOptions(agent, sessionId, configOptions ?? []);
    }
    await (preset.configure ?? chooseCardOptions)(this.options, setting);
    await setting.reportUsage({ session_id: this.options.sessionId, model: this.options.current("model") });
  }

  async prompt({ prompt, followUp }: Turn): Promise<TurnEnd> {
    if (!this.options) throw new Error("The session is not open.");
    const { agent, sessionId } = this.options;
    const text = (this.remembers ? followUp : null) ?? prompt;
    const activity = new Activity(this.setting.output, this.onCallOver);
    this.activity = activity;
    this.remembers = true;
    this.prompted = true;
    try {
      const response = await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
      // Updates that arrived just before the answer may still be on their way to their handler.
      await new Promise(setImmediate);
      const reply = await activity.finish();
      const usage = { ...this.meter.tokens(response.usage), ...this.preset.usageIn?.(response) };
      if (Object.keys(usage).length > 0) await this.setting.reportUsage(usage);
      if (response.stopReason !== "end_turn" && response.stopReason !== "cancelled") {
        await this.setting.output.note(`The agent stopped early: ${response.stopReason.replaceAll("_", " ")}.`);
      }
      return this.preset.failureIn?.({ reply, response }) ?? { reply };
    } finally {
      this.activity = undefined;
      this.withdrawQuestions();
      await Promise.all([activity.finish(), this.reporting]);
    }
  }

  /** Asks the agent to end its turn. */
  async cancel(): Promise<void> {
    this.withdrawQuestions();
    await this.options?.agent.notify("session/cancel", { sessionId: this.options.sessionId });
  }

  private async load(
    agent: ClientContext,
    can: AgentCapabilities,
    request: NewSessionRequest,
    sessionId: string,
  ): Promise<SessionOptions | undefined> {
    let reason = "the agent cannot load one";
    try {
      if (can.loadSession) {
        const loaded = await agent.request("session/load", { ...request, sessionId });
        await new Promise(setImmediate);
        if (this.preset.wasLoaded?.(loaded) ?? true) {
          await this.setting.output.note(`Resumed conversation ${sessionId}.`);
          return new SessionOptions(agent, sessionId, loaded?.configOptions ?? []);
        }
        reason = "the agent no longer has it";
      }
    } catch (error) {
      if (!isRequestError(error)) throw error;
      reason = error.message;
    }
    await this.setting.output.note(`Conversation ${sessionId} was not resumed (${reason}), so a new one starts.`);
    return undefined;
  }

  private onUpdate({ update }: SessionNotification): void {
    this.activity?.add(update);
    if (update.sessionUpdate !== "usage_update") return;
    const spent = this.meter.cost(update.cost);
    // A total that comes before the first prompt is what earlier runs spent.
    if (!spent || !this.prompted) return;
    const report = this.setting.reportUsage(spent).catch((error: Error) => {
      return this.setting.output.note(`Its cost could not be recorded: ${error.message}`);
    });
    this.reporting = Promise.all([this.reporting, report]);
  }

  private async onPermission(request: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    if (!this.activity) return CANCELLED;
    this.activity.endMessage();
    const whole = { ...request, toolCall: this.activity.whole(request.toolCall) };
    return new Promise((resolve, reject) => {
      const withdraw = (): void => resolve(CANCELLED);
      this.questions.add(withdraw);
      answerPermission(whole, this.preset, this.setting)
        .then(resolve, reject)
        .finally(() => this.questions.delete(withdraw));
    });
  }

  private withdrawQuestions(): void {
    for (const withdraw of this.questions) withdraw();
  }
}
