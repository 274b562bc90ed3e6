import type { Client } from "@/lib/api/operations/types";
import { DEFAULT_LANE_CONFIG, type LaneConfig } from "@/lib/model/lanes";
import { ABANDONED_LOOK_SECONDS } from "@/lib/model/peers";
import type { RunnerHost } from "@/lib/runner/host";
import type { RunnerSettings } from "./settings";

const CHECK_SECONDS = 60;

type Lanes = Map<string, LaneConfig>;

interface Chore {
  everySeconds: number;
  work(lanes: Lanes): Promise<void>;
  dueAt: number;
  doing?: Promise<void>;
}

/**
 * Checks the peers of this host's a2a lanes and cancels their abandoned tasks. The server cannot: it lacks their
 * addresses.
 */
export class OwnPeers {
  private readonly stopped = new AbortController();
  private readonly chores: Chore[] = [
    { everySeconds: ABANDONED_LOOK_SECONDS, work: (lanes) => this.cancelAbandoned(lanes), dueAt: 0 },
    { everySeconds: CHECK_SECONDS, work: (lanes) => this.check(lanes), dueAt: 0 },
  ];

  constructor(
    private readonly client: Client,
    private readonly host: Pick<RunnerHost, "env" | "clock" | "log">,
  ) {}

  /** Returns at once, so that a slow peer holds up no claim. */
  tick(settings: RunnerSettings): void {
    const lanes: Lanes = new Map();
    for (const [name, { kind, config }] of Object.entries(settings.lanes)) {
      if (kind === "a2a") lanes.set(name, { ...DEFAULT_LANE_CONFIG, ...config });
    }
    if (lanes.size === 0) return;
    const now = this.host.clock.now().getTime();
    for (const chore of this.chores.filter(({ doing, dueAt }) => !doing && now >= dueAt)) {
      chore.dueAt = now + chore.everySeconds * 1000;
      chore.doing = chore
        .work(lanes)
        .catch((error: unknown) => this.host.log.warn({ err: error }, "could not look after this host's peers"))
        .finally(() => {
          chore.doing = undefined;
        });
    }
  }

  async stop(): Promise<void> {
    this.stopped.abort();
    await Promise.all(this.chores.map(({ doing }) => doing));
  }

  private async cancelAbandoned(lanes: Lanes): Promise<void> {
    const found = await this.client.call("runner.abandonedTasks", {});
    if (found.length === 0) return;
    const { cancelAbandoned } = await import("@/lib/platform/net/a2a/cancel");
    const settle = async ({ run_id, lane, task }: (typeof found)[number]): Promise<void> => {
      const config = lanes.get(lane);
      if (!config || !(await cancelAbandoned(task, config, this.host, this.stopped.signal))) return;
      await this.client.call("runner.dropPeerTask", { run_id });
    };
    await Promise.all(found.map(settle));
  }

  private async check(lanes: Lanes): Promise<void> {
    const { env, clock } = this.host;
    const { signal } = this.stopped;
    const { checkPeer } = await import("@/lib/platform/net/a2a/health");
    const peers = await Promise.all(
      [...lanes].map(async ([lane, config]) => ({ lane, ...(await checkPeer(config, env, clock, signal)) })),
    );
    if (!signal.aborted) await this.client.call("runner.notePeers", { peers });
  }
}
