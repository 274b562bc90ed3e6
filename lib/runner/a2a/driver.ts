import { Message, type Part } from "@a2a-js/sdk";
import { A2AError } from "@a2a-js/sdk/errors";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { PEER_QUIET_SECONDS } from "@/lib/model/peers";
import { PEER_ID_CHARACTERS, type PeerTask, type PeerTaskView } from "@/lib/model/views/peer-task";
import { addressOf, connect, dialectError } from "@/lib/platform/net/a2a/connect";
import { PeerError } from "@/lib/platform/net/a2a/errors";
import { inTime } from "@/lib/platform/net/a2a/http";
import { systemClock } from "@/lib/platform/system/clock";
import { within } from "@/lib/platform/system/deadline";
import type { Driver, DriverSetting, Failure, Turn, TurnEnd } from "@/lib/runner/driver";
import type { RunLink } from "@/lib/runner/run-link";
import { Exchange, QuietError, RefusedError } from "./exchange";
import { answerParts, cardParts, inputsFor, textPart } from "./outgoing";
import { type Plan, planTurn } from "./plan";
import { Progress, stateName, textOf } from "./progress";
import { reportQuestion, reportResult } from "./report";

const ERROR_CHARACTERS = 1000;
/** A run that ends while its message is on the way waits this long to learn which task the peer made of it. */
const ACCEPT_SECONDS = 3;

/** Sends each turn to an A2A peer as one message, and reports to the board on the peer's behalf. */
export class PeerDriver implements Driver {
  readonly graceSeconds = 5;
  private stop = new AbortController();
  private exchange: Exchange | undefined;
  /** The peer's task, as the server has stored it. */
  private record: PeerTask | undefined;
  /** The peer may be at work for this turn, so ending the run must stop it. */
  private atWork = false;
  private accepted: Promise<void> = Promise.resolve();

  constructor(
    private readonly setting: DriverSetting,
    private readonly link: RunLink,
  ) {}

  async runTurn(turn: Turn): Promise<TurnEnd> {
    const stop = new AbortController();
    this.stop = stop;
    this.record = undefined;
    try {
      return await this.attempt(turn, stop.signal);
    } catch (error) {
      if (stop.signal.aborted) return { reply: "" };
      // A task that has gone quiet is cancelled. A task that cannot be reached is left for the next attempt to follow.
      if (!(error instanceof QuietError)) this.atWork = false;
      if (isRefusal(error)) throw error;
      const answer = error instanceof RefusedError ? error.cause : error;
      if (answer instanceof A2AError) await this.drop();
      if (answer instanceof PeerError && ["busy", "unauthorized"].includes(answer.trouble)) await this.allowResend();
      return this.explain((this.exchange && dialectError(this.exchange.peer, answer)) ?? error);
    } finally {
      stop.abort();
    }
  }

  async endTurn(): Promise<void> {
    this.stop.abort();
  }

  async close(): Promise<void> {
    if (this.atWork && !this.stop.signal.aborted) await within(systemClock, ACCEPT_SECONDS, this.accepted);
    this.stop.abort();
    if (!this.atWork) return;
    const { watch, assignment } = this.link;
    // A job's firing ends with its run, so nobody would come back for its task.
    const goesOn = watch.state === null || (watch.shuttingDown && watch.isOpen && assignment.subject !== "job");
    this.atWork = false;
    if (goesOn) await this.setting.output.note("The peer's task goes on, and the next run will follow it");
    else await this.cancel();
  }

  private async attempt(turn: Turn, stop: AbortSignal): Promise<TurnEnd> {
    const { setting } = this;
    const { host, ref, assignment, output } = this.link;
    const { config } = assignment.lane;
    const peer = await inTime(host.clock, ({ signal }) => connect(addressOf(config, host.env), signal), { stop });
    const quietSeconds = config.stall_seconds === null ? PEER_QUIET_SECONDS : null;
    const exchange = new Exchange(peer, { clock: host.clock, output, stop, quietSeconds });
    this.exchange = exchange;
    await output.note(`${clip(peer.card.name, 100)} at ${peer.url.host} speaks A2A v${peer.dialect}`);
    if (peer.elsewhere) await output.note(`Its agent card names ${peer.elsewhere}, but only the lane's origin is used`);

    const known = await host.client.call("runner.peerTask", ref);
    const plan = await planTurn(exchange, known, assignment.subject, turn.resumeSession);
    if (plan.step === "ask") return this.askAbout(plan.record, turn);
    const progress = await this.converse(exchange, plan, known, turn, stop);
    this.atWork = false;

    const record = { ...(this.record ?? plan.record) };
    const reporting = { setting, host, turn, peer, stop };
    if (progress.ending === "result") {
      await this.save({ ...record, state: "finished" });
      const { unsent } = await inputsFor(peer, setting, known);
      return reportResult(progress, reporting, { unsent, earlier: known.own_files.map(({ path }) => path) });
    }
    const said = clip(output.redactor.text(textOf(progress.status?.message?.parts)), ERROR_CHARACTERS);
    if (progress.ending === "failure") {
      await this.save({ ...record, state: "dropped" });
      return {
        outcome: "crashed",
        error: `The peer's task ended as ${stateName(progress.status)}${said && `: ${said}`}`,
      };
    }
    if (assignment.subject === "job") {
      await this.cancel();
      return { outcome: "protocol_violation", error: `The peer asked a question, which a job cannot answer: ${said}` };
    }
    await this.save({ ...record, state: "asked" });
    return reportQuestion(progress, reporting);
  }

  /** A peer need not notice a repeated message, and a second task could do everything twice. */
  private async askAbout(record: PeerTask, turn: Turn): Promise<TurnEnd> {
    const { host, assignment } = this.link;
    const lost = `The peer's answer to the message ${record.message_id} was lost, and it cannot say whether that started a task. Look there`;
    if (assignment.subject !== "card") return { outcome: "crashed", error: `${lost} before you send it again.` };
    const reason = `${lost}, then unblock this card to send the message again.`;
    await host.clientFor(turn.token).call("cards.block", { id: assignment.card.id, kind: "needs_input", reason });
    await this.save({ ...record, may_resend: true });
    return { reply: reason };
  }

  private async converse(
    exchange: Exchange,
    plan: Plan,
    known: PeerTaskView,
    turn: Turn,
    stop: AbortSignal,
  ): Promise<Progress> {
    const { output } = this.setting;
    const { record } = plan;
    const progress = new Progress(record.answers);
    progress.taskId = record.task_id;
    const accept = async (seen_comment: number): Promise<void> => {
      const context_id = progress.contextId ?? record.context_id;
      if ([progress.taskId, context_id].some((id) => id && id.length > PEER_ID_CHARACTERS)) {
        throw new Error(`its id is over the limit of ${PEER_ID_CHARACTERS} characters`);
      }
      await this.save({ ...record, state: "working", task_id: progress.taskId, context_id, seen_comment });
      if (context_id && this.setting.assignment.subject === "conversation")
        await this.setting.reportUsage({ session_id: context_id });
    };

    if (plan.step === "follow") {
      progress.takeTask(plan.task);
      this.atWork = true;
      await accept(record.seen_comment);
      await output.note(`Following the task ${plan.task.id}, which an earlier run started`);
      await exchange.follow(progress, null, async () => {});
      return progress;
    }

    if (plan.step === "start" && plan.why) await output.note(plan.why);
    const { subject, card } = this.link.assignment;
    const message = Message.fromJSON({
      messageId: record.message_id,
      role: "ROLE_USER",
      taskId: record.task_id,
      contextId: record.context_id,
      referenceTaskIds: plan.step === "start" && plan.after ? [plan.after] : [],
      // Without a title, a peer that is itself a Muster would take the guidance, which comes first, for the title.
      metadata: plan.step === "start" && subject === "card" ? { title: card.title } : undefined,
    });
    message.parts = await this.partsFor(exchange, plan, known, turn);
    await this.save(record);
    stop.throwIfAborted();
    this.atWork = true;
    let noteAccepted = (): void => {};
    this.accepted = new Promise((resolve) => {
      noteAccepted = resolve;
    });
    await exchange.follow(progress, message, async () => {
      await accept(known.latest_comment);
      noteAccepted();
      if (progress.taskId)
        await output.note(`${plan.step === "answer" ? "Answered" : "Started"} the task ${progress.taskId}`);
    });
    return progress;
  }

  /** A card's whole context goes with each new task, since a peer need not remember. Any failed check comes first. */
  private async partsFor({ peer }: Exchange, { step, record }: Plan, known: PeerTaskView, turn: Turn): Promise<Part[]> {
    if (this.setting.assignment.subject !== "card")
      return [textPart((record.context_id && turn.followUp) || turn.prompt)];
    if (step === "answer") return answerParts(peer, this.setting, known);
    return cardParts(turn.prompt, peer, this.setting, known);
  }

  private async cancel(): Promise<void> {
    const { exchange, record } = this;
    const { output } = this.setting;
    if (!exchange || !record) return;
    if (!record.task_id) return output.note("The peer has named no task, so there is none that could be cancelled");
    try {
      await exchange.cancel(record.task_id);
      await output.note(`Cancelled the task ${record.task_id}`);
    } catch (error) {
      await output.note(`The task ${record.task_id} could not be cancelled: ${clip(messageOf(error), 300)}`);
      // The task may well be running still, so its record stays, and no second task starts beside it.
      if (exchange.outageSince !== null) return;
    }
    await this.drop();
  }

  /** A message that the peer turned away has started nothing. */
  private async allowResend(): Promise<void> {
    if (this.record?.task_id === null) await this.save({ ...this.record, may_resend: true });
  }

  /** Drops the task, so that the next attempt starts one of its own. */
  private async drop(): Promise<void> {
    if (this.record) await this.save({ ...this.record, state: "dropped" });
  }

  private async save(task: PeerTask): Promise<void> {
    this.record = task;
    await this.link.host.client.call("runner.savePeerTask", { ...this.link.ref, task });
  }

  private explain(cause: unknown): Failure {
    const error = clip(this.setting.output.redactor.text(messageOf(cause)), ERROR_CHARACTERS);
    if (cause instanceof QuietError) return { outcome: "stale", error };
    if (cause instanceof RefusedError) return { outcome: "crashed", error };
    const outcome = this.record ? "crashed" : "spawn_failed";
    if (!(cause instanceof PeerError)) return { outcome, error: `The peer's answer was no use: ${error}` };
    if (cause.trouble === "busy")
      return { outcome: "rate_limited", error, retry_after_seconds: cause.retryAfterSeconds };
    return { outcome: cause.trouble === "unauthorized" ? "unauthorized" : outcome, error };
  }
}
