import { isRefusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { isAgentKind } from "@/lib/model/lanes";
import { NO_VERDICT, verdictIn } from "@/lib/model/verdicts";
import { type Berth, openBerth } from "./child";
import type { Driver, DriverSetting, Failure } from "./driver";
import { driverSettingFor } from "./driver-setting";
import { createDriver } from "./drivers";
import { layOutInputs } from "./inputs";
import type { RunLink } from "./run-link";
import type { Workplace } from "./workplace";

const SILENT_EXIT: Failure = {
  outcome: "protocol_violation",
  error: "The worker ended its turn without completing the card, asking for review or blocking it",
  details: { protocol_violation: true },
};

/** All that a driver keeps of a reply, which at three bytes a character still fits in a note. */
const REPLY_CHARACTERS = 81_000;

/** Takes a run's turns. */
export class Worker {
  /** The last hand-off was made from a command's exit, not by the worker. */
  finishedByExit = false;
  /** The end of what the worker said in its last turn. */
  reply: string | undefined;
  /** The processes that are the worker itself, and not something that it started. */
  readonly pids: number[] = [];
  private driver: Driver | undefined;
  private berth: Berth | undefined;

  constructor(
    private readonly link: RunLink,
    private readonly place: Workplace,
  ) {}

  /** Ends in a failure, or in null when there is something to check: the worker's report, or a goal's turn. */
  async takeTurn(): Promise<Failure | null> {
    const end = await this.converse(false);
    // An agent that forgot to report still has its work in hand, so one reminder is cheaper than a new attempt.
    return end === SILENT_EXIT && isAgentKind(this.link.assignment.lane.kind) ? this.converse(true) : end;
  }

  async close(): Promise<void> {
    await this.driver?.close?.().catch(this.link.warn("a worker did not close in good order"));
    this.driver = undefined;
  }

  private setting(): DriverSetting {
    const setting = driverSettingFor(this.link, this.place, () => this.takeBerth());
    const spawn: DriverSetting["spawn"] = async (...launch) => {
      const child = await setting.spawn(...launch);
      this.pids.push(child.identity.pid);
      return child;
    };
    return { ...setting, spawn };
  }

  private takeBerth(): Berth {
    const { berth, link, place } = this;
    this.berth = undefined;
    return berth ?? openBerth({ ...place, cwd: place.workspace, tree: link.tree, tether: link.tether });
  }

  private async converse(nudge: boolean): Promise<Failure | null> {
    const { kind } = this.link.assignment.lane;
    if (!nudge) await this.place.checkout?.beginTurn();
    // The sandbox is set up while the board prepares the turn, so that the worker need not wait for it.
    if (kind === "command" || (isAgentKind(kind) && !this.driver)) this.berth = this.takeBerth();
    try {
      return await this.exchange(nudge);
    } finally {
      if (this.berth) await this.takeBerth().abandon();
    }
  }

  private async exchange(nudge: boolean): Promise<Failure | null> {
    const { link, place } = this;
    const { host, watch, output, assignment } = link;
    const { workspace, inputs, checkout } = place;
    const notes = (checkout?.takeNotes() ?? []).map((note) => output.redactor.text(note));
    for (const note of notes) await output.note(note);
    const begun = await host.client.call("runner.beginTurn", {
      ...link.ref,
      workspace,
      inputs,
      base: checkout?.target.commit,
      target: checkout?.target.branch,
      checkout_note: notes.join("\n\n") || undefined,
      confinement: place.sandbox.inForce,
      nudge,
    });
    const { turn: number, token } = begun;
    watch.turnBegan(number);
    this.finishedByExit = false;
    this.reply = undefined;
    const asWorker = host.clientFor(begun.mcp_token);
    await layOutInputs(asWorker, assignment.card.id, place, begun);
    const why = assignment.subject === "card" ? "the card is not finished yet" : "the next message";
    if (number > 1) await output.note(`Turn ${number}: ${nudge ? "reminded to report" : why}`);
    else if (assignment.lane.kind !== "hermes") {
      for (const name of begun.missing_skills) await output.note(`The skill "${name}" is not in the skills folder`);
    }
    this.driver ??= await createDriver(this.setting(), link);
    if (!watch.isOpen) return null;

    const mcp = { url: `${host.apiUrl}/api/mcp`, token: begun.mcp_token };
    const turn = {
      number,
      token,
      mcp,
      prompt: begun.context,
      missingSkills: begun.missing_skills,
      followUp: begun.follow_up,
      resumeSession: begun.resume_session,
      resumeCostUsd: begun.resume_cost_usd,
    };
    const end = await watch.follow(this.driver.runTurn(turn), this.driver, output);
    // While the server cannot be reached, this host's own record of a report is the whole story.
    await link.refresh().catch((error: unknown) => (isRefusal(error, "unavailable") ? null : Promise.reject(error)));
    if (!end) return null;
    if ("reply" in end)
      this.reply = clip(output.redactor.text(end.reply), REPLY_CHARACTERS, { head: 0 }).toWellFormed();
    if (!watch.isOpen || watch.state?.submitted) {
      if ("outcome" in end) await output.note(`After its report: ${end.error}`);
      return null;
    }
    if ("outcome" in end) return end;
    // A job or a conversation needs only the worker's reply, and no report.
    if (assignment.subject !== "card") return null;
    if (!assignment.lane.config.finish_on_exit) return assignment.card.goal_mode ? null : SILENT_EXIT;
    const { id, verifier } = assignment.card;
    // A command's exit code is its verdict. A plugin has none, and returns in the same way whatever it has found.
    const isInWords = verifier && assignment.lane.kind !== "command";
    const gate = isInWords ? verdictIn(end.reply ?? "") : "verdict" in end ? "fail" : "pass";
    if (gate === null) return { outcome: "protocol_violation", error: NO_VERDICT };
    await asWorker.call("cards.complete", {
      id,
      summary: end.reply || null,
      metadata: verifier ? { gate } : null,
    });
    this.finishedByExit = gate === "pass";
    return null;
  }
}
