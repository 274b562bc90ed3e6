import type { App } from "@/lib/api/operations";
import { judgeGoal } from "@/lib/automation/conversations";
import { claimJudgments, judgeRun } from "@/lib/review/checks";
import { TickRecorder } from "./tick-recorder";

const MAX_AT_ONCE = 4;

/** Puts hand-offs to GitHub and to the judge. A slow answer holds up its own card, and no tick. */
export class Judges {
  private readonly asking = new Set<Promise<void>>();
  private readonly stopping = new AbortController();
  private readonly recorder: TickRecorder | undefined;

  constructor(
    private readonly app: App,
    private readonly onAnswer: () => void,
    recorded: boolean,
  ) {
    this.recorder = recorded ? new TickRecorder(app, "judge") : undefined;
  }

  /** Starts the questions that are due, and returns when the next one will be. */
  async tick(): Promise<Date | null> {
    const { app } = this;
    const { signal } = this.stopping;
    const { runs, nextAt } = await claimJudgments(app, signal.aborted ? 0 : MAX_AT_ONCE - this.asking.size);
    for (const { id: run, subject } of runs) {
      const question = (subject === "card" ? judgeRun : judgeGoal)(app, run, signal)
        .catch((error: unknown) => {
          if (!signal.aborted) app.log.error({ err: error, run }, "could not judge a run; it will be tried again");
        })
        .finally(() => {
          this.asking.delete(question);
          this.onAnswer();
        });
      this.asking.add(question);
    }
    await this.recorder?.ticked(this.asking.size > 0);
    return nextAt;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.asking);
    await this.recorder?.stopped();
  }
}
