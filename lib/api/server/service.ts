import type { ChildProcess } from "node:child_process";
import { backoffSeconds } from "@/lib/model/backoff";
import type { Clock } from "@/lib/platform/system/clock";
import { describeEnd } from "./entries";

const FIRST_DELAY_SECONDS = 0.25;
const LONGEST_DELAY_SECONDS = 30;
/** A process that has lived this long starts the back-off afresh. */
const STEADY_MS = 60_000;

export interface ServiceOptions {
  name: string;
  /** How long it gets between SIGTERM and SIGKILL. */
  graceMs: number;
  start(): ChildProcess;
  clock: Clock;
  warn(line: string): void;
}

/** One child process, which once it has proved that it can start is started again whenever it ends. */
export class Service {
  child: ChildProcess;
  private ended: Promise<void> = Promise.resolve();
  private state: "starting" | "kept" | "stopping" = "starting";
  private failures = 0;
  private cancelRestart: (() => void) | undefined;

  constructor(private readonly options: ServiceOptions) {
    this.child = this.start();
  }

  keepAlive(): void {
    if (this.state === "starting") this.state = "kept";
  }

  async stop(): Promise<void> {
    this.state = "stopping";
    this.cancelRestart?.();
    // Node signals a child only until it has been reaped, so this can never reach a reused pid.
    this.child.kill("SIGTERM");
    const cancel = this.options.clock.after(this.options.graceMs, () => {
      this.options.warn(`The ${this.options.name} did not stop in ${this.options.graceMs / 1000} s. Killing it.`);
      this.child.kill("SIGKILL");
    });
    await this.ended;
    cancel();
  }

  /** After `stop`. */
  startAgain(): void {
    this.state = "kept";
    this.failures = 0;
    this.child = this.start();
  }

  private start(): ChildProcess {
    const { name, clock, warn } = this.options;
    const startedAt = clock.elapsed();
    const child = this.options.start();
    child.on("error", (error) => warn(`The ${name} failed: ${error.message}`));
    this.ended = new Promise((resolve) => {
      child.once("close", (code, signal) => {
        resolve();
        if (this.state !== "kept") return;
        if (clock.elapsed() - startedAt >= STEADY_MS) this.failures = 0;
        this.failures += 1;
        const seconds = backoffSeconds(FIRST_DELAY_SECONDS, this.failures, LONGEST_DELAY_SECONDS);
        warn(`The ${name} ${describeEnd(code, signal)}. Starting it again in ${seconds} s.`);
        this.cancelRestart = clock.after(seconds * 1000, () => {
          this.child = this.start();
        });
      });
    });
    return child;
  }
}
