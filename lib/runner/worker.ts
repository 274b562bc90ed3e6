import { isAgentKind } from "@/lib/model/lanes";
import type { Driver, Failure } from "./driver";
import { driverSettingFor } from "./driver-setting";
import { createDriver } from "./drivers";
import type { RunLink } from "./run-link";
import { layOutInputs } from "./transfer";
import { handOver, type Workplace } from "./workplace";

const SILENT_EXIT: Failure = {
  outcome: "protocol_violation",
  error: "The worker ended its turn without completing the card, asking for review or blocking it",
  details: { protocol_violation: true },
};

/** Takes a run's turns. */
export class Worker {
  /** The last hand-off was made from a command's exit, not by the worker. */
  finishedByExit = false;
  private driver: Driver | undefined;

  constructor(
    private readonly link: RunLink,
    private readonly place: Workplace,
  ) {}

  /** Ends in a failure, or in null when the board holds the worker's own report. */
  async takeTurn(): Promise<Failure | null> {
    const end = await this.converse(false);
    // An agent that forgot to report still has its work in hand, so one reminder is cheaper than a new attempt.
    return end === SILENT_EXIT && isAgentKind(this.link.assignment.lane.kind) ? this.converse(true) : end;
  }

  async close(): Promise<void> {
    await this.driver?.close?.().catch(this.link.warn("a worker did not close in good order"));
    this.driver = undefined;
  }

  private async converse(nudge: boolean): Promise<Failure | null> {
    const { link, place } = this;
    const { host, watch, output, assignment } = link;
    const { workspace, inputs } = place;
    const begun = await host.client.call("runner.beginTurn", {
      ...link.ref,
      workspace,
      inputs,
      base: place.worktree?.base,
      nudge,
    });
    const { turn: number, token } = begun;
    watch.turnBegan(number);
    this.finishedByExit = false;
    const asWorker = host.clientFor(begun.mcp_token);
    await layOutInputs(asWorker, inputs, begun.files);
    handOver(inputs, place.user, true);
    if (number > 1)
      await output.note(`Turn ${number}: ${nudge ? "reminded to report" : "the last hand-off was not accepted"}`);
    else for (const name of begun.missing_skills) await output.note(`The skill "${name}" is not in the skills folder`);
    this.driver ??= await createDriver(driverSettingFor(link, place));
    if (!watch.isOpen) return null;

    const mcp = { url: `${host.apiUrl}/api/mcp`, token: begun.mcp_token };
    const turn = {
      number,
      token,
      mcp,
      prompt: begun.context,
      followUp: begun.follow_up,
      resumeSession: begun.resume_session,
    };
    const end = await watch.follow(this.driver.runTurn(turn), this.driver, output);
    await link.refresh();
    if (!end) return null;
    if (!watch.isOpen || watch.state?.submitted) {
      if ("outcome" in end) await output.note(`After its report: ${end.error}`);
      return null;
    }
    if ("outcome" in end) return end;
    if (!assignment.lane.config.finish_on_exit) return SILENT_EXIT;
    const { id, verifier } = assignment.card;
    await asWorker.call("cards.complete", {
      id,
      summary: end.reply || null,
      metadata: verifier ? { gate: "pass" } : null,
    });
    this.finishedByExit = true;
    return null;
  }
}
