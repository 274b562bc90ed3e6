import { z } from "zod";
import { loadHost } from "@/lib/fleet/hosts";
import { LOCAL_HOST, SYSTEM } from "@/lib/model/access";
import * as field from "@/lib/model/fields";
import { runJson } from "@/lib/model/json-columns";
import type { LaneConfig } from "@/lib/model/lanes";
import { configOf } from "@/lib/model/lanes";
import { ABANDONED_LOOK_SECONDS } from "@/lib/model/peers";
import type { PeerTask, StoredPeerTask } from "@/lib/model/views/peer-task";
import { peerTask } from "@/lib/model/views/peer-task";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  read,
  type WriteContext,
  write,
} from "@/lib/platform/context";
import { offersOf } from "@/lib/runs/lanes";
import { peerColumns } from "./peer-tasks";

const BATCH = 20;

const abandoned = z.object({ run_id: z.int(), lane: z.string(), task: peerTask });
type Abandoned = z.output<typeof abandoned>;

export const listAbandonedTasks = read({
  summary: "List the tasks that this host's A2A peers should drop, because their cards have ended or changed hands",
  route: "GET /runners/abandoned-tasks",
  access: ["supervise"],
  input: z.strictObject({}),
  output: z.array(abandoned),
  async run(ctx) {
    const host = await loadHost(ctx, ctx.actor.host ?? "");
    const found: Abandoned[] = [];
    for (const { name, kind } of offersOf(host)) {
      if (kind === "a2a") found.push(...(await findAbandoned(ctx, host.name, name)));
    }
    return found;
  },
});

export const dropPeerTask = write({
  summary: "Record that a peer has been told to cancel an abandoned task",
  route: "POST /runners/abandoned-tasks/{run_id}",
  access: ["supervise"],
  input: z.strictObject({ run_id: field.rowId }),
  output: z.object({}),
  async run(ctx, { run_id }) {
    await markDropped(ctx, ctx.actor.host ?? LOCAL_HOST, run_id);
    return {};
  },
});

/**
 * Cancels a peer's task whose card ended or changed hands while no run followed the task, as when it waits on a
 * question. This covers the server's peers. Another host alone knows its own peers, so its runner cancels their tasks.
 */
export class AbandonedPeerTasks {
  private lookAt = 0;
  private sweeping: Promise<void> | undefined;
  private readonly stopped = new AbortController();

  constructor(private readonly app: App) {}

  /** Returns at once, so that a slow peer holds up no claim. */
  tick(): void {
    const now = this.app.clock.now().getTime();
    if (this.sweeping || now < this.lookAt) return;
    this.lookAt = now + ABANDONED_LOOK_SECONDS * 1000;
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
    const found = await inReadTransaction(scope, findOnServer);
    if (found.length === 0) return;
    const { cancelAbandoned } = await import("@/lib/platform/net/a2a/cancel");
    const settle = async ({ run_id, task, config }: (typeof found)[number]): Promise<void> => {
      if (!(await cancelAbandoned(task, config, app, this.stopped.signal))) return;
      await inWriteTransaction(scope, (ctx) => markDropped(ctx, LOCAL_HOST, run_id));
    };
    await Promise.all(found.map(settle));
  }
}

async function findOnServer(ctx: Context): Promise<(Abandoned & { config: LaneConfig })[]> {
  const found = [];
  for (const lane of await ctx.db.lane.findMany({ where: { kind: "a2a", remote: false } })) {
    for (const one of await findAbandoned(ctx, LOCAL_HOST, lane.name)) found.push({ ...one, config: configOf(lane) });
  }
  return found;
}

async function findAbandoned({ db }: Context, host: string, lane: string): Promise<Abandoned[]> {
  const runs = await db.run.findMany({
    where: {
      lane,
      host,
      releasedAt: { not: null },
      peerState: { in: ["working", "asked"] satisfies PeerTask["state"][] },
      card: { OR: [{ status: { in: ["done", "archived"] } }, { assignee: null }, { assignee: { not: lane } }] },
    },
    select: { id: true, peerTask: true },
    take: BATCH,
  });
  return runs.flatMap((run) => {
    const stored = runJson.peerTask.read(run);
    return stored ? { run_id: run.id, lane, task: stored.task } : [];
  });
}

async function markDropped({ db }: WriteContext, host: string, id: number): Promise<void> {
  const where = { id, host, releasedAt: { not: null } };
  const stored = runJson.peerTask.read(await db.run.findFirst({ where, select: { peerTask: true } }));
  if (!stored) return;
  const dropped: StoredPeerTask = { ...stored, task: { ...stored.task, state: "dropped" } };
  await db.run.updateMany({ where, data: peerColumns(dropped) });
}
