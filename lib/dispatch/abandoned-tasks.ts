import { type App, type Context, inReadTransaction, inWriteTransaction } from "@/lib/core";
import { configOf } from "@/lib/lanes";
import { LOCAL_HOST, SYSTEM } from "@/lib/model/access";
import { fromJson } from "@/lib/model/json";
import type { LaneConfig } from "@/lib/model/lanes";
import type { Stored } from "./peer-tasks";

const LOOK_SECONDS = 15;
const BATCH = 20;

interface Abandoned {
  runId: number;
  stored: Stored;
  config: LaneConfig;
}

/** Cancels a peer's task whose card ended or changed hands while no run followed it, as when it waits on a question. */
export class AbandonedPeerTasks {
  private lookAt = 0;
  private sweeping: Promise<void> | undefined;
  private readonly stopped = new AbortController();

  constructor(private readonly app: App) {}

  /** Returns at once, so that a slow peer holds up no claim. */
  tick(): void {
    const now = this.app.clock.now().getTime();
    if (this.sweeping || now < this.lookAt) return;
    this.lookAt = now + LOOK_SECONDS * 1000;
    this.sweeping = this.sweep()
      .catch((error: unknown) => this.app.log.error({ err: error }, "could not look for abandoned peer tasks"))
      .finally(() => {
        this.sweeping = undefined;
      });
  }

  async stop(): Promise<void> {
    this.stopped.abort();
    await this.sweeping;
  }

  private async sweep(): Promise<void> {
    const { app } = this;
    const scope = { app, actor: SYSTEM };
    const found = await inReadTransaction(scope, findAbandoned);
    if (found.length === 0) return;
    const { cancelAbandoned } = await import("@/lib/system/a2a/cancel");
    const settle = async ({ runId, stored, config }: Abandoned): Promise<void> => {
      if (!(await cancelAbandoned(stored.task, config, app, this.stopped.signal))) return;
      const peerTask = JSON.stringify({ ...stored, task: { ...stored.task, state: "dropped" } } satisfies Stored);
      await inWriteTransaction(scope, (ctx) =>
        ctx.db.run.updateMany({ where: { id: runId, peerTask: { not: null } }, data: { peerTask } }),
      );
    };
    await Promise.all(found.map(settle));
  }
}

async function findAbandoned({ db }: Context): Promise<Abandoned[]> {
  const found: Abandoned[] = [];
  for (const lane of await db.lane.findMany({ where: { kind: "a2a", remote: false } })) {
    const runs = await db.run.findMany({
      where: {
        lane: lane.name,
        host: LOCAL_HOST,
        releasedAt: { not: null },
        OR: ["working", "asked"].map((state) => ({ peerTask: { contains: `"state":"${state}"` } })),
        card: { OR: [{ status: { in: ["done", "archived"] } }, { assignee: null }, { assignee: { not: lane.name } }] },
      },
      select: { id: true, peerTask: true },
      take: BATCH,
    });
    for (const { id, peerTask } of runs) {
      const stored = fromJson<Stored>(peerTask);
      if (stored) found.push({ runId: id, stored, config: configOf(lane) });
    }
  }
  return found;
}
