import type { CallOptions, Client, Input, OperationName, Output } from "@/lib/api/operations/types";
import type { AssignmentView } from "@/lib/model/views/runner";
import type { Home } from "@/lib/platform/system/home";
import type { Logger } from "@/lib/platform/system/logger";
import { Backlog } from "./backlog";
import { type Connection, isOutage } from "./connection";
import { HeldLog } from "./held-log";
import type { ReportSpool } from "./report-spool";

/** These calls are not retried: the next tick asks again, and finds among its runs any claim whose answer was lost. */
const ASKED_EACH_TICK: readonly OperationName[] = ["runner.poll", "runner.claim", "runner.spentWorkspaces"];
const NO_ANSWER_NEEDED: readonly OperationName[] = ["runner.spawned", "runner.usage"];
const PIECES = /.{1,65536}/gsu;

export interface RunnerClientParts {
  connection: Connection;
  home: Home;
  token: string;
  spool: ReportSpool;
  log: Logger;
  onOwnTerms(assignment: AssignmentView): AssignmentView;
  onTurn(input: Input<"runner.beginTurn">, turn: Output<"runner.beginTurn">): void;
  onRelease(runId: number, ending: Output<"runner.release">): void;
}

/** Lets the runner call operations over a connection that fails, as if it did not. */
export class RunnerClient implements Client {
  private readonly backlogs = new Map<number, Backlog>();
  private readonly patient: Client;
  private sequence = 0;

  constructor(private readonly parts: RunnerClientParts) {
    this.patient = parts.connection.patient(parts.token);
  }

  async call<Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions): Promise<Output<Name>> {
    const { onOwnTerms, onTurn, onRelease } = this.parts;
    const output = await this.send(name, input, options);
    if (name === "runner.adopt") return onOwnTerms(output as AssignmentView) as Output<Name>;
    if (name === "runner.beginTurn") onTurn(input as Input<"runner.beginTurn">, output as Output<"runner.beginTurn">);
    if (name === "runner.release")
      onRelease((input as Input<"runner.release">).run_id, output as Output<"runner.release">);
    if (name !== "runner.claim") return output as Output<Name>;
    const claimed = output as Output<"runner.claim">;
    return { ...claimed, assignments: claimed.assignments.map(onOwnTerms) } as Output<Name>;
  }

  download: Client["download"] = (name, input) => this.patient.download(name, input);

  /** Sends the output that an earlier runner could not. It goes in that runner's name, so before any run is taken over. */
  async sendHeldLogs(): Promise<void> {
    for (const held of HeldLog.all(this.parts.home)) {
      for (const text of held.read().match(PIECES) ?? []) {
        const sent = this.patient.call("runner.appendLog", { ...held.ref, text });
        if (!(await this.orWarn("runner.appendLog", sent))) return;
      }
      held.remove();
    }
  }

  /** Resolves once what a run left unsent has gone. */
  async forget(runId: number): Promise<void> {
    const backlog = this.backlogs.get(runId);
    this.backlogs.delete(runId);
    await backlog?.drained();
  }

  private async send<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options?: CallOptions,
  ): Promise<unknown> {
    const { connection, token, spool } = this.parts;
    if (ASKED_EACH_TICK.includes(name)) return connection.twice(() => connection.plain(token).call(name, input));
    const { runner_id, run_id } = input as Partial<Input<"runner.release">>;
    if (runner_id === undefined || run_id === undefined) return this.patient.call(name, input, options);

    if (name === "runner.appendLog") {
      await this.backlogOf({ runner_id, run_id }).addLog((input as Input<"runner.appendLog">).text);
      return {};
    }
    if (NO_ANSWER_NEEDED.includes(name)) {
      this.backlogOf({ runner_id, run_id }).add(() => this.orWarn(name, this.patient.call(name, input)));
      return {};
    }
    // The worker's report goes first, since whatever the runner says next about the run would be wrong without it.
    await connection.insist(() => spool.flush(run_id));
    await this.backlogs.get(run_id)?.drained();
    return this.patient.call(name, input, options);
  }

  private backlogOf(ref: Input<"runner.release">): Backlog {
    const { connection, token } = this.parts;
    const stirring = connection.patient(token, () => {
      backlog.noteOutage();
      return true;
    });
    const backlog: Backlog =
      this.backlogs.get(ref.run_id) ??
      new Backlog({
        sendLog: (text) =>
          this.orWarn(
            "runner.appendLog",
            stirring.call("runner.appendLog", { ...ref, text, sequence: this.sequence++ }),
          ),
        held: new HeldLog(this.parts.home, ref),
        isConnectionDown: () => connection.isDown,
      });
    this.backlogs.set(ref.run_id, backlog);
    return backlog;
  }

  /** False if the server could not be reached. */
  private orWarn(operation: OperationName, sent: Promise<unknown>): Promise<boolean> {
    return sent.then(
      () => true,
      (error: unknown) => {
        this.parts.log.warn({ err: error, operation }, "the server did not take a note");
        return !isOutage(error);
      },
    );
  }
}
