import type { Input } from "@/lib/api/operations/types";
import { Redactor } from "@/lib/model/redact";
import { foreignSecrets, secretsIn, variablesOf } from "@/lib/model/secrets";
import type { AssignmentView } from "@/lib/model/views/runner";
import type { Sandbox } from "@/lib/platform/confinement";
import type { ProcessIdentity } from "@/lib/platform/system/processes";
import type { RunnerHost } from "./host";
import { RunOutput } from "./output";
import { ProcessTree } from "./process-tree";
import { RunWatch } from "./run-watch";
import { Tether } from "./tether";
import { appendToLog } from "./unsent-output";

const A_DAY_MS = 86_400_000;

/** The run has ended, or Muster is stopping. */
export class RunStopped extends Error {}

/** What every part of a run's supervision shares: the run's connection to the board, its log and its processes. */
export class RunLink {
  readonly ref: Input<"runner.release">;
  readonly watch: RunWatch;
  readonly tree: ProcessTree;
  readonly tether: Tether;
  readonly output: RunOutput;
  /** Opened with the first folder that the run works in. */
  sandbox: Promise<Sandbox> | undefined;

  constructor(
    readonly host: RunnerHost,
    runnerId: string,
    readonly assignment: AssignmentView,
    readonly wake: () => void,
  ) {
    this.ref = { runner_id: runnerId, run_id: assignment.run_id };
    this.watch = new RunWatch(assignment, host.clock);
    this.tree = new ProcessTree(assignment.marker, host.stopping);
    this.tether = new Tether(assignment.marker, host.cliPath);
    const { config } = assignment.lane;
    const redactor = new Redactor([
      ...[host.env, config.env].flatMap((env) => secretsIn(env, config.secret_env)),
      ...assignment.secrets,
      ...foreignSecrets(host.secrets?.() ?? [], assignment.env, variablesOf(config, host.env)),
    ]);
    this.output = new RunOutput(redactor, host.clock, (text) => this.append(text));
  }

  /** Ends the run's log, with any output that it could not take before. */
  async closeOutput(): Promise<void> {
    await this.output.close();
    await this.append("");
  }

  async refresh(): Promise<void> {
    const { runs } = await this.host.client.call("runner.poll", { runner_id: this.ref.runner_id });
    this.watch.observe(runs.find((run) => run.run_id === this.ref.run_id) ?? null);
  }

  /** Waits for something that the run could not stop, and gives up on it if the run is stopped first. */
  async untilStopped<Value>(work: Promise<Value>): Promise<Value> {
    if ((await this.watch.race(work, A_DAY_MS)) !== "done") throw new RunStopped();
    return work;
  }

  sweep(): Promise<void> {
    return this.tree.sweep((pids) => {
      this.host.log.error({ run: this.ref.run_id, pids }, "processes of a run will not die; its card is held");
      void this.output.note(`Processes ${pids.join(", ")} will not die. The card is held until they do.`);
    });
  }

  private append(text: string): Promise<void> {
    return appendToLog(this.host, this.ref, text).catch(this.warn("could not write to a run's log"));
  }

  /** Gives up what was held for the run's processes. */
  async close(kept: ProcessIdentity[] = []): Promise<void> {
    const { sandbox } = this;
    this.sandbox = undefined;
    this.tether.release();
    const opened = await sandbox?.catch(() => undefined);
    try {
      opened?.close(kept);
    } catch (error) {
      this.warn("could not move what a worker added into its home")(error);
    }
  }

  warn(message: string): (error: unknown) => void {
    return (error) => this.host.log.warn({ err: error, run: this.ref.run_id }, message);
  }
}
