import { Readable, Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { type ClientApp, type ClientConnection, ndJsonStream } from "@agentclientprotocol/sdk/unstable";
import { systemClock } from "@/lib/platform/system/clock";
import { within } from "@/lib/platform/system/deadline";
import { type Child, describeExit } from "@/lib/runner/child";
import type { DriverSetting, Failure } from "@/lib/runner/driver";
import { Excerpt } from "@/lib/runner/excerpt";
import { Capture } from "@/lib/runner/output";
import { SetupError } from "./failures";
import type { Launch, Preset } from "./preset";

const COMPLAINT_CHARACTERS = 800;
const EXIT_SECONDS = 3;
const NOT_FOUND_EXIT_CODE = 127;

/** An agent's process, and the connection over its stdin and stdout. */
export class AgentProcess {
  readonly connection: ClientConnection;
  private readonly complaint = new Excerpt(0, COMPLAINT_CHARACTERS);
  private readonly stderr: Capture;

  private constructor(
    private readonly child: Child,
    private readonly preset: Preset,
    private readonly setting: DriverSetting,
    app: ClientApp,
  ) {
    const { output } = setting;
    this.stderr = preset.noisy
      ? new Capture(child.stderr, output.redactor, async (text) => this.complaint.add(text))
      : output.capture(child.stderr, this.complaint.add);
    const incoming = Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>;
    this.connection = app.connect(ndJsonStream(Writable.toWeb(child.stdin), incoming));
    // A process that the agent started may hold the agent's stdout open, so the end of the stream cannot be relied on.
    void child.exited.then(() => this.stderr.drain()).then(() => this.connection.close());
  }

  static async start(launch: Launch, preset: Preset, setting: DriverSetting, app: ClientApp): Promise<AgentProcess> {
    const child = await setting.spawn(launch.program, launch.args, launch.env).catch((error: NodeJS.ErrnoException) => {
      throw error.code === "ENOENT" || error.code === "EACCES" ? missingProgram(launch.program, preset) : error;
    });
    return new AgentProcess(child, preset, setting, app);
  }

  get connected(): boolean {
    return !this.connection.signal.aborted;
  }

  /** Why the connection was lost. */
  async death(outcome: Failure["outcome"]): Promise<Failure> {
    const exit = await within(systemClock, EXIT_SECONDS, this.child.exited);
    if (!exit) await this.kill();
    await this.stderr.drain();
    const how = exit ? describeExit(exit) : "stopped speaking ACP on its stdout";
    const said = stripVTControlCharacters(this.complaint.toString());
    const advice =
      exit?.code === NOT_FOUND_EXIT_CODE
        ? this.preset.install
        : "Its log may say why. A program that exits at once may not speak ACP on its standard input and output.";
    return {
      outcome,
      error: `${this.preset.name} ${how}${said ? `: ${said}` : "."}\n${advice}`,
      details: { pid: this.child.identity.pid, exit_code: exit?.code, signal: exit?.signal },
    };
  }

  /** An agent saves its conversation and leaves when its stdin closes. */
  async close(): Promise<void> {
    this.child.stdin.end();
    if (!(await within(systemClock, EXIT_SECONDS, this.child.exited))) await this.kill();
    this.connection.close();
  }

  async kill(): Promise<void> {
    this.connection.close();
    await this.setting.tree.end(this.child.identity);
  }
}

export function missingProgram(program: string, { install }: Pick<Preset, "install">): SetupError {
  return new SetupError(`Cannot find or run "${program}". ${install} If it is installed, set the lane's --program.`);
}
