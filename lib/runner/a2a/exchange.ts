import {
  CancelTaskRequest,
  GetTaskRequest,
  ListTasksRequest,
  type Message,
  SendMessageRequest,
  type Task,
} from "@a2a-js/sdk";
import { A2AError, InvalidAgentResponseError, TaskNotFoundError } from "@a2a-js/sdk/errors";
import { messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { Peer } from "@/lib/platform/net/a2a/connect";
import { PeerError } from "@/lib/platform/net/a2a/errors";
import { inTime } from "@/lib/platform/net/a2a/http";
import type { Clock } from "@/lib/platform/system/clock";
import { Latch } from "@/lib/platform/system/latch";
import type { RunOutput } from "@/lib/runner/output";
import { endingOf, type Progress, stateName, textOf } from "./progress";

export const POLL_SECONDS = 2;
/** A stream can die without a sign, so its task is polled now and then as well. */
const STREAM_POLL_SECONDS = 45;
export const OUTAGE_SECONDS = 300;
const CANCEL_SECONDS = 5;
const RECENT_TASKS = 50;

export class QuietError extends Error {}

/** The peer answered a message with an error, in place of a task. */
export class RefusedError extends Error {
  constructor(override readonly cause: A2AError) {
    super(`The peer refused the message: ${cause.message}`);
  }
}

/** Finds the peer's own error, which the SDK wraps in another when it arrives in a stream. */
function peersOwn(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof A2AError ? error.cause : error;
}

interface Surroundings {
  clock: Clock;
  output: RunOutput;
  stop: AbortSignal;
  /** Null where the lane's own longest silence applies. */
  quietSeconds: number | null;
}

/** One turn's calls to a peer. */
export class Exchange {
  /** Since when polls have been failing. */
  outageSince: number | null = null;
  private readonly latch: Latch;
  private sending = false;
  private mark = "";
  private line = "";
  private changedAt: number;

  constructor(
    readonly peer: Peer,
    private readonly around: Surroundings,
  ) {
    this.latch = new Latch(around.clock);
    this.changedAt = this.now();
    around.stop.addEventListener("abort", this.latch.raise);
  }

  /** Null if the peer does not know the task. */
  async getTask(id: string): Promise<Task | null> {
    const { clock, stop } = this.around;
    try {
      return await inTime(clock, (options) => this.peer.client.getTask(GetTaskRequest.fromJSON({ id }), options), {
        stop,
      });
    } catch (error) {
      if (error instanceof TaskNotFoundError) return null;
      throw error;
    }
  }

  /**
   * Finds the task that a message made. To say that there is none takes a list of all the peer's tasks with their
   * messages, which only a peer that speaks A2A v1.0 can give.
   */
  async findTask(messageId: string): Promise<Task | "unknown" | null> {
    if (this.peer.dialect !== "1.0") return "unknown";
    const { clock, stop } = this.around;
    const request = ListTasksRequest.fromJSON({
      pageSize: RECENT_TASKS,
      historyLength: RECENT_TASKS,
      includeArtifacts: false,
    });
    try {
      const { tasks, nextPageToken } = await inTime(clock, (options) => this.peer.client.listTasks(request, options), {
        stop,
      });
      const found = tasks.find(({ history }) => history.some((message) => message.messageId === messageId));
      if (found) return await this.getTask(found.id);
      return nextPageToken || tasks.some(({ history }) => history.length === 0) ? "unknown" : null;
    } catch (error) {
      if (error instanceof PeerError || stop.aborted) throw error;
      return "unknown";
    }
  }

  async cancel(id: string): Promise<void> {
    const request = CancelTaskRequest.fromJSON({ id });
    await inTime(this.around.clock, (options) => this.peer.client.cancelTask(request, options), {
      seconds: CANCEL_SECONDS,
    });
  }

  /** Sends the message, if there is one, and resolves when the task has ended or asks something. */
  async follow(progress: Progress, message: Message | null, onAccepted: () => Promise<void>): Promise<void> {
    const { stop, quietSeconds } = this.around;
    let refusal: unknown;
    if (message) {
      this.sending = true;
      void this.send(progress, message, onAccepted)
        .catch((error: unknown) => {
          refusal = error;
        })
        .finally(() => {
          this.sending = false;
          this.latch.raise();
        });
    } else await this.tell(progress);
    while (!progress.ending || this.sending) {
      await this.latch.wait((this.sending ? STREAM_POLL_SECONDS : POLL_SECONDS) * 1000);
      stop.throwIfAborted();
      if (refusal) throw refusal;
      if (progress.ending) break;
      if (progress.taskId) await this.poll(progress, progress.taskId);
      if (progress.ending) return;
      if (quietSeconds !== null && this.now() - this.changedAt >= quietSeconds * 1000) {
        throw new QuietError(
          `The peer took the message and then went quiet: nothing has changed for ${quietSeconds} s`,
        );
      }
    }
    // A stream need not repeat the artifacts from before a question.
    if (message?.taskId) {
      const task = await this.getTask(message.taskId).catch(() => null);
      if (task?.artifacts.length && endingOf(task.status)) progress.artifacts = task.artifacts;
    }
  }

  private async send(progress: Progress, message: Message, onAccepted: () => Promise<void>): Promise<void> {
    const { client, card } = this.peer;
    const { stop: signal, output } = this.around;
    const configuration = { returnImmediately: !card.capabilities?.streaming };
    // For a peer that does not stream, the SDK makes a plain call and gives its answer as the one event.
    const events = client.sendMessageStream({ ...SendMessageRequest.fromJSON({ configuration }), message }, { signal });
    const first = await events.next().catch((error: unknown) => {
      const cause = peersOwn(error);
      throw cause instanceof A2AError && !(cause instanceof InvalidAgentResponseError)
        ? new RefusedError(cause)
        : error;
    });
    if (!first.done) progress.take(first.value);
    if (!progress.taskId && !progress.ending) throw new Error("it gave neither a task nor a message");
    await onAccepted();
    await this.tell(progress);
    if (progress.ending) return;
    try {
      for await (const event of events) {
        progress.take(event);
        await this.tell(progress);
        if (progress.ending) return;
      }
    } catch (error) {
      if (!signal.aborted)
        await output.note(`The stream broke, so the task is polled: ${clip(messageOf(peersOwn(error)), 300)}`);
    }
  }

  private async poll(progress: Progress, id: string): Promise<void> {
    const { stop, output } = this.around;
    let task: Task | null;
    try {
      task = await this.getTask(id);
    } catch (error) {
      if (this.sending || progress.ending) return;
      if (stop.aborted || (error instanceof PeerError && !["unreachable", "busy"].includes(error.trouble))) throw error;
      if (this.outageSince === null) await output.note(`Still trying, after this: ${clip(messageOf(error), 300)}`);
      this.outageSince ??= this.now();
      if (this.now() - this.outageSince >= OUTAGE_SECONDS * 1000) throw error;
      return;
    }
    this.outageSince = null;
    if (progress.ending) return;
    if (!task && !this.sending) throw new TaskNotFoundError(`it accepted the task ${id}, and no longer knows it`);
    if (!task) return;
    // While a stream is open it supplies the artifacts, so a poll updates only the status of an unfinished task.
    if (this.sending && !endingOf(task.status)) progress.setStatus(task.status);
    else progress.takeTask(task);
    await this.tell(progress);
  }

  /** Only a change is logged, since any output counts as a sign of life. */
  private async tell({ mark, status }: Progress): Promise<void> {
    if (mark === this.mark || !status) return;
    this.mark = mark;
    this.changedAt = this.now();
    const said = textOf(status.message?.parts);
    const line = `${stateName(status)}${said && `: ${said}`}\n`;
    const isNew = line !== this.line;
    this.line = line;
    await this.around.output.write(isNew ? line : "");
  }

  private now(): number {
    return this.around.clock.elapsed();
  }
}
