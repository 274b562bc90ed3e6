import type { AssignmentView, RunStateView } from "@/lib/model/views/runner";
import type { Clock } from "@/lib/platform/system/clock";
import { Latch } from "@/lib/platform/system/latch";
import type { Driver, Failure, TurnEnd } from "./driver";
import type { RunOutput } from "./output";

const PARKED_LOOK_MS = 86_400_000;

/** Knows what the board last said about a run, and decides when a turn must be cut short. */
export class RunWatch {
  /** Null once the run is no longer this runner's. */
  state: RunStateView | null;
  shuttingDown = false;
  /** How the run ends if a shutdown cuts its worker short. */
  interruption: Failure = { outcome: "interrupted", error: "Muster stopped while the worker was running" };
  /** The run's processes are being ended, so no more may start. */
  swept = false;
  /** The run is with the judge, or waits for its next turn. */
  parked = false;
  private readonly asks = new Map<number, (allowed: boolean) => void>();
  private readonly latch: Latch;
  private deadline: number;
  private heartbeatAt = 0;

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
      heartbeat_age_ms: null,
      answers: [],
      phase: "working",
      due_in_ms: null,
      waits_for: null,
    };
    this.latch = new Latch(clock);
    this.deadline = clock.elapsed() + assignment.max_runtime_seconds * 1000;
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
    const age = state?.heartbeat_age_ms ?? null;
    // The age is the difference of two dates, so setting the date can make it far too great, or less than nothing.
    if (age !== null && age >= 0) this.heartbeatAt = Math.max(this.heartbeatAt, this.clock.elapsed() - age);
    this.deliverAnswers();
    this.latch.raise();
  }

  /** Notes a report that this host has, and that the board may not have yet. */
  markSubmitted(): void {
    if (this.state) this.state = { ...this.state, submitted: true };
    this.latch.raise();
  }

  /** Resolves with a person's answer to a request for permission, or with false once the run is over. */
  answerTo(askId: number): Promise<boolean> {
    return new Promise((resolve) => {
      this.asks.set(askId, resolve);
      this.latch.raise();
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

  shutDown(why?: string): void {
    if (why && !this.shuttingDown) this.interruption = { outcome: "interrupted", error: why };
    this.shuttingDown = true;
    this.latch.raise();
  }

  /** Waits until the run has ended or may take its next turn. Meanwhile the run holds no slot and uses no run time. */
  async park(onParked: () => void): Promise<"turn" | "end" | "leave"> {
    const since = this.clock.elapsed();
    this.parked = true;
    onParked();
    while (this.parked && this.isOpen && !this.shuttingDown) await this.latch.wait(PARKED_LOOK_MS);
    this.deadline += this.clock.elapsed() - since;
    if (!this.isOpen) return "end";
    return this.parked ? "leave" : "turn";
  }

  /** Lets time pass that is no run time. False if the run is stopped first. */
  async standBy(milliseconds: number): Promise<boolean> {
    const since = this.clock.elapsed();
    const ending = await this.race(new Promise(() => {}), milliseconds);
    this.deadline += this.clock.elapsed() - since;
    return ending !== "stopped";
  }

  resume(): void {
    this.parked = false;
    this.latch.raise();
  }

  /** Waits for work of the runner's own, unless it takes too long or the run is stopped first. */
  async race(work: Promise<unknown>, timeoutMs: number): Promise<"done" | "timeout" | "stopped"> {
    const isSettled = this.raiseOn(work);
    const endsAt = this.clock.elapsed() + timeoutMs;
    while (!isSettled()) {
      const leftMs = endsAt - this.clock.elapsed();
      if (!this.isOpen || this.shuttingDown) return "stopped";
      if (leftMs <= 0) return "timeout";
      await this.latch.wait(leftMs);
    }
    return "done";
  }

  /** Resolves when the turn ends, or as soon as it must be cut short. Null means that the board already knows why. */
  async follow(turn: Promise<TurnEnd>, driver: Driver, output: RunOutput): Promise<TurnEnd | null> {
    const isSettled = this.raiseOn(turn);
    const { stall_seconds: stallSeconds } = this.assignment.lane.config;
    let startedAt = this.clock.elapsed();
    let graceEndsAt: number | undefined;

    while (!isSettled()) {
      const { state } = this;
      const now = this.clock.elapsed();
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
      if (this.asks.size > 0 && !this.shuttingDown) {
        // Waiting for a person is neither run time nor a stall.
        await this.latch.wait(PARKED_LOOK_MS);
        startedAt = this.clock.elapsed();
        this.deadline += startedAt - now;
        continue;
      }
      const lastSign = Math.max(startedAt, output.lastOutputAt, this.heartbeatAt);
      const stallsAt = stallSeconds === null ? Number.POSITIVE_INFINITY : lastSign + stallSeconds * 1000;
      if (this.shuttingDown) return this.interruption;
      if (now >= this.deadline) return this.timeout();
      if (now >= stallsAt) return this.stall();
      await this.latch.wait(Math.min(this.deadline, stallsAt) - now);
    }
    return turn;
  }

  private raiseOn(work: Promise<unknown>): () => boolean {
    let settled = false;
    const noteEnd = (): void => {
      settled = true;
      this.latch.raise();
    };
    work.then(noteEnd, noteEnd);
    return () => settled;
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

  private stall(): Failure {
    const { kind, config } = this.assignment.lane;
    const what = kind === "a2a" ? "The peer went quiet: nothing has changed" : "The worker gave no output or heartbeat";
    return { outcome: "stale", error: `${what} for ${config.stall_seconds} s` };
  }

  private timeout(): Failure {
    const limit = this.assignment.max_runtime_seconds;
    return {
      outcome: "timed_out",
      error: `The ${this.assignment.lane.kind === "a2a" ? "peer" : "worker"} ran past its limit of ${limit} s`,
      details: { limit_seconds: limit },
    };
  }
}
