import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { type Actor, SYSTEM } from "@/lib/model/access";
import { DOC_WATCH_KEY, describeScan, docQueueKey, docQueueTitle, docSitePath, siteName } from "@/lib/model/doc-watch";
import { docScanJson } from "@/lib/model/json-columns";
import { addSeconds } from "@/lib/model/time";
import type { ScanProgress } from "@/lib/model/views/doc-watch";
import {
  type App,
  inReadTransaction,
  inWriteTransaction,
  type TaskContext,
  type WriteContext,
} from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { enqueue } from "@/lib/platform/outbox";
import { type Scan, toScanView } from "./store";

/** Longer than a fetch may take. After it, a scan whose process died is taken up again. */
const LEASE_SECONDS = 90;
const WATCHER: Actor = { ...SYSTEM, key: DOC_WATCH_KEY };

/** The scan was stopped, or another process has it. */
export class Superseded extends Error {}

function claimable(now: Date): Prisma.DocScanWhereInput {
  return { openKey: { gt: 0 }, OR: [{ leaseUntil: null }, { leaseUntil: { lte: now } }] };
}

export function waitingScans(app: App): Promise<number[]> {
  return inReadTransaction({ app, actor: WATCHER }, async ({ db, now }) => {
    if (!(await db.direct.has("DocScan", { openKey: { gt: 0 } }))) return [];
    const scans = await db.docScan.findMany({
      where: claimable(now),
      select: { id: true },
      orderBy: { openKey: "asc" },
    });
    return scans.map(({ id }) => id).sort((a, b) => a - b);
  });
}

/** The right to write for one scan. */
export class Claim {
  private constructor(
    readonly ctx: TaskContext,
    readonly scan: Scan,
  ) {}

  static take(app: App, id: number): Promise<Claim | null> {
    const scope = { app, actor: WATCHER };
    return inWriteTransaction(scope, async (ctx) => {
      const data = { state: "running", claim: { increment: 1 }, leaseUntil: addSeconds(ctx.now, LEASE_SECONDS) };
      if ((await ctx.db.docScan.updateMany({ where: { id, ...claimable(ctx.now) }, data })).count === 0) return null;
      ctx.announce();
      return new Claim(scope, await ctx.db.docScan.findUniqueOrThrow({ where: { id }, include: { site: true } }));
    });
  }

  /** Saves the progress and renews the lease, together with the work. */
  write(progress: ScanProgress, work?: (ctx: WriteContext) => Promise<unknown>): Promise<void> {
    return inWriteTransaction(this.ctx, async (ctx) => {
      const { count } = await ctx.db.docScan.updateMany({
        where: { id: this.scan.id, claim: this.scan.claim, state: "running" },
        data: { progress: docScanJson.progress.write(progress), leaseUntil: addSeconds(ctx.now, LEASE_SECONDS) },
      });
      if (count === 0) throw new Superseded();
      await work?.(ctx);
    });
  }
}

/** However many cards a scan made, this is the one time that anyone is told. */
export async function endScan(
  ctx: WriteContext,
  { id, site }: Scan,
  state: "done" | "failed" | "stopped",
  error?: string,
): Promise<void> {
  const data = { state, error, openKey: null, leaseUntil: null, endedAt: ctx.now };
  const ended = await ctx.db.docScan.update({ where: { id }, data });
  const view = await toScanView(ctx, ended);
  const { boardSlug, prefix } = site;
  const [text, link] = [describeScan(view), docSitePath(site.id)];
  const held = await ctx.db.docChange.count({ where: { siteId: site.id, held: true } });
  if (held > 0 && view.new + view.changed + view.removed > 0) {
    const record = { title: docQueueTitle(prefix, held), detail: text, boardSlug, link };
    await resolveAttention(ctx, docQueueKey(site.id));
    await openAttention(ctx, docQueueKey(site.id), { kind: "docs", role: "reviewer", ...record });
  }
  for (const to of docScanJson.replyTo.read(ended)) {
    const title = `Docs: ${siteName(prefix)}`;
    await enqueue(ctx, { to, title, text, link, boardSlug, personId: ended.personId, kind: "docs.scanned" });
  }
  await appendEvent(ctx, { kind: "docs_scan_ended", boardSlug, payload: { site: site.id, scan: id, state } });
}
