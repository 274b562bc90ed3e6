import type { AssignmentView, RunStateView } from "@/lib/model/views/runner";
import type { Clock } from "@/lib/system/clock";
import { Latch } from "@/lib/system/latch";
import type { Driver, Failure, TurnEnd } from "./driver";
import type { RunOutput } from "./output";

export const INTERRUPTED: Failure = { outcome: "interrupted", error: "Muster stopped while the worker was running" };

/** Knows what the board last said about a run, and decides when a turn must be cut short. */
export class RunWatch {
  /** Null once the run is no longer this runner's. */
  state: RunStateView | null;
  shuttingDown = false;
  /** The run's processes are being ended, so no more may start. */
  swept = false;
  private readonly asks = new Map<number, (allowed: boolean) => void>();
  private readonly latch: Latch;
  private readonly deadline: number;

  constructor(
    private readonly assignment: AssignmentView,
    private readonly clock: Clock,
  ) {
    const { run_id } = assignment;
    this.state = {
      run_id,
      outcome: null,
      turn: 0,
      ended_by_worker: false,
      submitted: false,
      last_heartbeat_ms: null,
      answers: [],
    };
    this.latch = new Latch(clock);
    this.deadline = clock.now().getTime() + assignment.max_runtime_seconds * 1000;
  }

  get isOpen(): boolean {
    return this.state?.outcome === null;
  }

  /** Answers can arrive out of order, so one that would take the run backwards is dropped. */
  observe(state: RunStateView | null): void {
    const known = this.state;
    if (!known || (state && (known.outcome !== null || state.turn < known.turn))) return;
    const submitted = known.submitted && known.turn === state?.turn;
    this.state = state && { ...state, submitted: state.submitted || submitted };
    this.deliverAnswers();
    this.latch.raise();
  }

  /** Resolves with a person's answer to a request for permission, or with false once the run is over. */
  answerTo(askId: number): Promise<boolean> {
    return new Promise((resolve) => {
      this.asks.set(askId, resolve);
      this.deliverAnswers();
    });
  }

  markSwept(): void {
    this.swept = true;
    this.deliverAnswers();
  }

  turnBegan(turn: number): void {
    if (this.state && this.state.turn < turn) this.state = { ...this.state, turn, submitted: false };
  }

  shutDown(): void {
    this.shuttingDown = true;
    this.latch.raise();
  }

  /** Resolves when the turn ends, or as soon as it has to. Null means that the board already knows why. */
  async follow(turn: Promise<TurnEnd>, driver: Driver, output: RunOutput): Promise<TurnEnd | null> {
    let settled = false;
    const noteEnd = (): void => {
      settled = true;
      this.latch.raise();
    };
    turn.then(noteEnd, noteEnd);
    const { stall_seconds: stallSeconds } = this.assignment.lane.config;
    const startedAt = this.clock.now().getTime();
    let graceEndsAt: number | undefined;

    while (!settled) {
      const { state } = this;
      const now = this.clock.now().getTime();
      if (!state || (state.outcome !== null && !state.ended_by_worker)) return null;
      if (state.submitted || state.outcome !== null) {
        graceEndsAt ??= now + driver.graceSeconds * 1000;
        if (now >= graceEndsAt || this.shuttingDown) {
          await driver.endTurn();
          await output.note("The worker had reported but was still running, so its turn was ended");
          return null;
        }
        await this.latch.wait(graceEndsAt - now);
        continue;
      }
      const lastSign = Math.max(
        this.asks.size > 0 ? now : startedAt,
        output.lastOutputAt,
        state.last_heartbeat_ms ?? 0,
      );
      const stallsAt = stallSeconds === null ? Number.POSITIVE_INFINITY : lastSign + stallSeconds * 1000;
      if (this.shuttingDown) return INTERRUPTED;
      if (now >= this.deadline) return this.timeout();
      if (now >= stallsAt)
        return { outcome: "stale", error: `The worker gave no output or heartbeat for ${stallSeconds} s` };
      await this.latch.wait(Math.min(this.deadline, stallsAt) - now);
    }
    return turn;
  }

  private deliverAnswers(): void {
    for (const [id, resolve] of this.asks) {
      const allowed =
        this.isOpen && !this.swept ? this.state?.answers.find((answer) => answer.id === id)?.allowed : false;
      if (allowed === undefined) continue;
      this.asks.delete(id);
      resolve(allowed);
    }
  }

  private timeout(): Failure {
    const limit = this.assignment.max_runtime_seconds;
    return {
      outcome: "timed_out",
      error: `The worker ran past its limit of ${limit} s`,
      details: { limit_seconds: limit },
    };
  }
}
