import { loadCard } from "@/lib/cards";
import { leaveWorkspace, markHostLost } from "@/lib/fleet/hosts";
import { SYSTEM } from "@/lib/model/access";
import { runJson } from "@/lib/model/json-columns";
import { holdsSlot } from "@/lib/model/outcomes";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  type WriteContext,
} from "@/lib/platform/context";
import type { Host, Run } from "@/lib/platform/db";
import { failRun } from "@/lib/runs";
import { endErrandRun } from "@/lib/runs/errands";
import { release } from "./endings";
import { recordLateResult } from "./late-results";

interface Watch {
  renewals: number;
  expired: boolean;
  cancel(): void;
}

/**
 * Takes back the runs of hosts that have stopped renewing their leases. It times each silence itself and compares no
 * dates, so neither a clock that jumps nor the server's own downtime can cut a lease short.
 */
export class HostLeases {
  private readonly watches = new Map<string, Watch>();

  constructor(
    private readonly app: App,
    private readonly wake: () => void,
  ) {}

  async tick(): Promise<void> {
    const scope = { app: this.app, actor: SYSTEM };
    const isDue = await inReadTransaction(scope, async (ctx) => {
      const hosts = await ctx.db.direct.all("Host");
      for (const host of hosts) this.watch(host);
      return hosts.some((host) => this.hasExpired(host)) || (await strandedRuns(ctx, hosts)).length > 0;
    });
    if (!isDue) return;
    await inWriteTransaction(scope, async (ctx) => {
      for (const host of await ctx.db.host.findMany()) if (this.hasExpired(host)) await markHostLost(ctx, host.name);
      for (const { run, host } of await strandedRuns(ctx, await ctx.db.host.findMany())) await takeBack(ctx, run, host);
    });
  }

  stop(): void {
    for (const watch of this.watches.values()) watch.cancel();
    this.watches.clear();
  }

  private watch({ name, renewals, lostAt, leaseSeconds }: Host): void {
    const known = this.watches.get(name);
    if (!lostAt && known?.renewals === renewals) return;
    known?.cancel();
    this.watches.delete(name);
    if (lostAt) return;
    const expire = (): void => {
      watch.expired = true;
      this.wake();
    };
    const watch: Watch = { renewals, expired: false, cancel: this.app.clock.after(leaseSeconds * 1000, expire) };
    this.watches.set(name, watch);
  }

  private hasExpired({ name, renewals }: Host): boolean {
    const watch = this.watches.get(name);
    return watch?.expired === true && watch.renewals === renewals;
  }
}

/**
 * The runs to take back from lost hosts. A stored hand-off or a parked run waits for its host, unless that was revoked.
 */
async function strandedRuns(ctx: Context, hosts: Host[]): Promise<{ run: Run; host: Host }[]> {
  const lost = hosts.filter((host) => host.lostAt !== null);
  if (lost.length === 0) return [];
  const runs = await ctx.db.run.findMany({ where: { releasedAt: null, host: { in: lost.map(({ name }) => name) } } });
  return lost.flatMap((host) =>
    runs
      .filter((run) => run.host === host.name)
      .filter((run) => run.endedAt || host.revokedAt || (run.submission === null && holdsSlot(run.phase)))
      .map((run) => ({ run, host })),
  );
}

async function takeBack(ctx: WriteContext, run: Run, host: Host): Promise<void> {
  const error = `The host ${host.name} ${host.revokedAt ? "was revoked" : "stopped answering"}`;
  if (!run.endedAt && run.cardId === null) await endErrandRun(ctx, run, { outcome: "interrupted", error });
  else if (!run.endedAt && run.cardId !== null) {
    const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: run.boardSlug } });
    const failure = { outcome: "interrupted", error, details: { lost_host: host.name } } as const;
    const card = await failRun(ctx, await loadCard(ctx, { id: run.cardId }), board, failure);
    const submission = runJson.submission.read(run);
    if (submission) await recordLateResult(ctx, run, { ...submission, reason: `${error}.`, attachments: [] });
    // A scratch folder with nothing but an unfinished first attempt is not worth waiting for.
    if (card.workspaceKind === "scratch" && !(await hasEarlierWork(ctx, card.id))) await leaveWorkspace(ctx, card);
  }
  await release(ctx, await ctx.db.run.findUniqueOrThrow({ where: { id: run.id } }));
}

async function hasEarlierWork(ctx: Context, cardId: string): Promise<boolean> {
  const where = { cardId, turns: { gt: 0 }, outcome: { not: "interrupted" } };
  return (await ctx.db.run.count({ where })) + (await ctx.db.handoff.count({ where: { cardId } })) > 0;
}
