import { rmSync } from "node:fs";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { Redactor, secretsIn } from "@/lib/model/redact";
import type { AssignmentView } from "@/lib/model/views/runner";
import { prepareWorkspace } from "@/lib/workspaces";
import { CommandDriver } from "./command-driver";
import type { Driver, Failure } from "./driver";
import { type RunFolders, runEnvironment } from "./environment";
import type { RunnerHost } from "./host";
import { RunOutput } from "./output";
import { ProcessTree } from "./process-tree";
import { INTERRUPTED, RunWatch } from "./run-watch";
import { freezeArtifacts, layOutInputs, type RunRef } from "./transfer";

const SILENT_EXIT: Failure = {
  outcome: "protocol_violation",
  error: "The worker ended its turn without completing the card, asking for review or blocking it",
  details: { protocol_violation: true },
};

/** One run, from its claim until none of its processes is left. */
export class SupervisedRun {
  readonly watch: RunWatch;
  readonly tree: ProcessTree;
  private readonly ref: RunRef;
  private readonly output: RunOutput;
  private readonly runFolder: string;
  private finishedByExit = false;
  private prepared: { folders: RunFolders; driver: Driver } | undefined;

  constructor(
    private readonly host: RunnerHost,
    runnerId: string,
    private readonly assignment: AssignmentView,
  ) {
    this.ref = { runner_id: runnerId, run_id: assignment.run_id };
    this.watch = new RunWatch(assignment, host.clock);
    this.tree = new ProcessTree(assignment.marker, host.stopping);
    this.runFolder = host.home.path("runs", String(assignment.run_id));
    const redactor = new Redactor([host.env, assignment.env, assignment.lane.config.env].flatMap(secretsIn));
    this.output = new RunOutput(redactor, host.clock, async (text) => {
      await host.client
        .call("runner.appendLog", { ...this.ref, text })
        .catch(this.warn("could not write to a run's log"));
    });
  }

  async start(): Promise<void> {
    for (const marker of this.assignment.kept_markers) await new ProcessTree(marker, this.host.stopping).sweep();
    await this.carryOn(() => this.takeTurn());
  }

  /** Picks up after a runner that died. Its worker cannot be talked to any more, but its hand-off still counts. */
  async recover(): Promise<void> {
    if (this.assignment.worker) this.tree.add(this.assignment.worker);
    await this.carryOn(async () => {
      await this.refresh();
      const { worker, card } = this.assignment;
      if (!this.watch.state?.submitted) return INTERRUPTED;
      await (card.keep_processes && worker ? this.tree.end(worker) : this.sweep());
      return null;
    });
  }

  /** The run loop. A step ends in a failure, or in nothing when the board holds the worker's own report. */
  private async carryOn(firstStep: () => Promise<Failure | null>): Promise<void> {
    try {
      let step = firstStep;
      while ((await this.conclude(await step())) === "turn") step = () => this.takeTurn();
    } catch (error) {
      // Being told that the run has ended, or is another runner's, is an ordinary way for this loop to stop.
      await this.refresh().catch(this.warn("could not read a run's state"));
      if (this.watch.isOpen) {
        await this.sweep();
        throw error;
      }
    }
    await this.finish();
  }

  private async takeTurn(): Promise<Failure | null> {
    if (this.watch.shuttingDown) return INTERRUPTED;
    const { client } = this.host;
    try {
      const { folders, driver } = this.prepare();
      const {
        turn: number,
        token,
        context,
        files,
      } = await client.call("runner.beginTurn", { ...this.ref, ...folders });
      this.watch.turnBegan(number);
      this.finishedByExit = false;
      const asWorker = this.host.clientFor(token);
      await layOutInputs(asWorker, folders.inputs, files);
      if (number > 1) await this.output.note(`Turn ${number}: the last hand-off was not accepted`);
      if (!this.watch.isOpen) return null;

      const end = await this.watch.follow(driver.runTurn({ number, token, context }), driver, this.output);
      await this.refresh();
      if (!end) return null;
      if (!this.watch.isOpen || this.watch.state?.submitted) {
        if ("outcome" in end) await this.output.note(`After its report: ${end.error}`);
        return null;
      }
      if ("outcome" in end) return end;
      if (!this.assignment.lane.config.finish_on_exit) return SILENT_EXIT;
      await asWorker.call("cards.complete", { id: this.assignment.card.id, summary: end.reply || null });
      this.finishedByExit = true;
      return null;
    } catch (error) {
      if (isRefusal(error, "unavailable")) throw error;
      if (isRefusal(error, "conflict")) return { outcome: "check_failed", error: error.message };
      return { outcome: "spawn_failed", error: `The worker could not be started: ${messageOf(error)}` };
    }
  }

  private async conclude(failure: Failure | null): Promise<"turn" | "end"> {
    if (!this.watch.isOpen) return "end";
    const { client } = this.host;
    if (failure) {
      // First, so that the card is never back in its queue while its worker lives.
      await this.sweep();
      const error = this.output.redactor.text(failure.error);
      if ((await client.call("runner.fail", { ...this.ref, ...failure, error })).ended) {
        await this.output.note(error);
        return "end";
      }
    }
    const { artifacts: declared } = await client.call("runner.beginChecks", this.ref);
    const artifacts = await freezeArtifacts(client, this.ref, this.workspace(), declared);
    return (await client.call("runner.settle", { ...this.ref, artifacts, by_exit: this.finishedByExit })).next;
  }

  private async finish(): Promise<void> {
    const { keep_processes: mayKeep } = this.assignment.card;
    if (mayKeep) await this.refresh();
    const outcome = this.watch.state?.outcome;
    if (!(mayKeep && (outcome === "completed" || outcome === "review_requested"))) await this.sweep();
    await this.output.close();
    // A runner that has taken the run over is using the same folder.
    if (!this.watch.state) return;
    rmSync(this.runFolder, { recursive: true, force: true });
    await this.host.client.call("runner.release", this.ref);
  }

  private prepare(): { folders: RunFolders; driver: Driver } {
    if (this.prepared) return this.prepared;
    const { host, assignment, output, tree } = this;
    const { id, workspace_kind: kind, workspace_path: path } = assignment.card;
    const workspace = prepareWorkspace(host.home, { board: assignment.board, card: id, kind, path });
    const folders = { workspace, inputs: `${this.runFolder}/inputs` };
    const driver = new CommandDriver({
      assignment,
      workspace,
      env: runEnvironment(host, assignment, folders),
      output,
      tree,
      onSpawn: (worker) => {
        host.client
          .call("runner.spawned", { ...this.ref, ...worker })
          .catch(this.warn("could not record a worker's pid"));
      },
    });
    this.prepared = { folders, driver };
    return this.prepared;
  }

  private workspace(): string {
    return this.prepared?.folders.workspace ?? this.assignment.card.workspace_path ?? this.runFolder;
  }

  private async refresh(): Promise<void> {
    const { runs } = await this.host.client.call("runner.poll", { runner_id: this.ref.runner_id });
    this.watch.observe(runs.find((run) => run.run_id === this.ref.run_id) ?? null);
  }

  private sweep(): Promise<void> {
    return this.tree.sweep((pids) => {
      this.host.log.error(
        { run: this.ref.run_id, pids },
        "processes of a run will not die; its card is held until they do",
      );
      void this.output.note(`Processes ${pids.join(", ")} will not die. The card is held until they do.`);
    });
  }

  private warn(message: string): (error: unknown) => void {
    return (error) => this.host.log.warn({ err: error, run: this.ref.run_id }, message);
  }
}
