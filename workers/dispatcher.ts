import { type Served, serveApi } from "@/lib/api/http";
import {
  AbandonedPeerTasks,
  type App,
  clientFor,
  clientForToken,
  HostLeases,
  runUpkeep,
  UnplacedCards,
  type UpkeepReport,
} from "@/lib/api/operations";
import { LOCAL_HOST, runnerActor } from "@/lib/model/access";
import type { DispatchView } from "@/lib/model/views/runner";
import { Confiner } from "@/lib/platform/confinement";
import type { Environment } from "@/lib/platform/system/environment";
import { installCliShim, Runner, type RunnerHost } from "@/lib/runner";
import { judge } from "./judge";
import { startTicks, type Tick, WorkerLoop } from "./worker-loop";

const SAFETY_NET_SECONDS = 5;

export interface DispatcherOptions extends Partial<Pick<RunnerHost, "stopping" | "confiner">> {
  env: Environment;
  /** The CLI's entry file, for workers to run. */
  cliPath: string;
  /** Claim on the first tick only, and stop when those runs have ended. */
  once?: boolean;
  /** The most runs at once, besides the limits of the host. */
  max?: number;
  board?: string;
  intervalSeconds?: number;
}

export type TickReport = DispatchView & Omit<UpkeepReport, "nextAt">;

/** The server's own runner, the judge and the board's upkeep, woken by every commit. */
export class Dispatcher {
  private nextAt: Date | null = null;
  private ticks = 0;
  private readonly abandoned: AbandonedPeerTasks;
  private readonly unplaced: UnplacedCards;

  private constructor(
    private readonly app: App,
    private readonly options: DispatcherOptions,
    private readonly parts: { api: Served; runner: Runner; leases: HostLeases; loop: WorkerLoop },
  ) {
    this.abandoned = new AbandonedPeerTasks(app);
    this.unplaced = new UnplacedCards(app);
  }

  static async start(app: App, options: DispatcherOptions): Promise<Dispatcher> {
    const api = await serveApi(app);
    const loop = new WorkerLoop(app);
    const host: RunnerHost = {
      client: clientFor(app, runnerActor(LOCAL_HOST)),
      clientFor: (token) => clientForToken(app, token),
      apiUrl: api.url,
      binFolder: installCliShim(app.home, options.cliPath),
      cliPath: options.cliPath,
      confiner: options.confiner ?? new Confiner(app.home, options.env, options.cliPath),
      home: app.home,
      env: options.env,
      clock: app.clock,
      log: app.log,
      stopping: options.stopping,
    };
    const runner = await Runner.start(host, { standing: !options.once, wake: loop.wake });
    return new Dispatcher(app, options, { api, runner, leases: new HostLeases(app, loop.wake), loop });
  }

  async tick(): Promise<TickReport> {
    const { once, max, board } = this.options;
    if (!once) await this.parts.leases.tick();
    if (!once) this.abandoned.tick();
    const { nextAt, ...upkeep } = await runUpkeep(this.app);
    const room = max === undefined ? undefined : Math.max(0, max - this.parts.runner.activeRuns);
    const dispatched = await this.parts.runner.tick({
      max: once && this.ticks++ > 0 ? 0 : room,
      board,
      errands: !once,
    });
    await this.unplaced.tick();
    const times = [nextAt, this.parts.runner.nextAt];
    this.nextAt = times.filter((time) => time !== null).sort((a, b) => a.getTime() - b.getTime())[0] ?? null;
    return { ...upkeep, ...dispatched };
  }

  /** Ticks until told to stop, then ends every worker before it resolves. */
  async run(): Promise<void> {
    const { api, runner, leases, loop } = this.parts;
    const { once, intervalSeconds = SAFETY_NET_SECONDS } = this.options;
    // A single pass records no clock, since it leaves nothing running.
    const paced = (tick: Tick): Tick => ({ ...tick, intervalSeconds, clock: once ? undefined : tick.clock });
    const run: Tick["run"] = async () => {
      try {
        await this.tick();
      } finally {
        if (once && runner.isIdle) loop.stop();
      }
      return { busy: runner.activeRuns > 0, nextAt: this.nextAt };
    };
    // The judge is not in the process's list of ticks: a single pass needs it too, and it stops before the runner.
    const stopJudge = startTicks(this.app, [(app, its) => paced(judge(app, its))]);
    await loop.run(paced({ name: "dispatcher", clock: "dispatcher", run }));
    leases.stop();
    try {
      await this.abandoned.stop();
      await stopJudge();
      await runner.stop();
    } finally {
      await api.close();
    }
  }

  stop(): void {
    this.parts.loop.stop();
  }
}
