import { loadOpenBoard } from "@/lib/cards/boards";
import { isRefusal } from "@/lib/model/errors";
import { formatInterval } from "@/lib/model/format";
import { docScanJson } from "@/lib/model/json-columns";
import type { ScanProgress } from "@/lib/model/views/doc-watch";
import { type App, inReadTransaction } from "@/lib/platform/context";
import { Latch } from "@/lib/platform/system/latch";
import { Claim, endScan, Superseded } from "./claim";
import { Crawl } from "./crawl";
import { type Download, download } from "./download";
import { readRobots } from "./robots";
import { Snapshots } from "./snapshots";
import { noProgress } from "./store";

const SAVE_MS = 1000;
/** A long crawl delay is waited out in steps, to keep the lease. */
const PAUSE_MS = 10_000;

class OutOfTime extends Error {}

/** Reads a site, unless another process already does. An abort puts the scan back in line. */
export async function runScan(app: App, id: number, signal?: AbortSignal): Promise<void> {
  const claim = await Claim.take(app, id);
  if (!claim) return;
  const progress = noProgress();
  try {
    const error = await crawl(claim, progress, signal).then(
      () => undefined,
      (thrown: unknown) => explain(app, thrown, signal),
    );
    await claim.write(progress, (ctx) =>
      signal?.aborted
        ? ctx.db.docScan.update({ where: { id }, data: { state: "queued", leaseUntil: null } })
        : endScan(ctx, claim.scan, error ? "failed" : "done", error),
    );
  } catch (error) {
    if (!(error instanceof Superseded)) throw error;
  }
}

function explain(app: App, error: unknown, signal?: AbortSignal): string | undefined {
  if (error instanceof Superseded) throw error;
  if (error instanceof OutOfTime || signal?.aborted) return undefined;
  if (isRefusal(error)) return error.message;
  app.log.error({ err: error }, "a scan of documentation failed");
  return "Muster hit an unexpected error. Its log has the details.";
}

async function crawl(claim: Claim, progress: ScanProgress, signal?: AbortSignal): Promise<void> {
  const { ctx, scan } = claim;
  const { site } = scan;
  const { clock } = ctx.app;
  const now = (): number => clock.now().getTime();
  const deadline = now() + site.maxSeconds * 1000;
  const latch = new Latch(clock);
  let [savedAt, fetchedAt, delayMs] = [now(), 0, 0];

  const get: Download = async (url, options) => {
    for (;;) {
      signal?.throwIfAborted();
      if (now() >= deadline) {
        progress.bound = `The limit of ${formatInterval(site.maxSeconds)} left the rest unread.`;
        throw new OutOfTime();
      }
      if (now() - savedAt >= SAVE_MS) {
        savedAt = now();
        await claim.write(progress);
      }
      const wait = delayMs > 0 ? fetchedAt + delayMs - now() : 0;
      if (wait <= 0) break;
      await latch.wait(Math.min(wait, PAUSE_MS));
    }
    fetchedAt = now();
    return download(ctx, url, { ...options, signal });
  };

  signal?.addEventListener("abort", latch.raise);
  try {
    await inReadTransaction(ctx, (reading) => loadOpenBoard(reading, site.boardSlug));
    const robots = await readRobots(get, new URL(site.prefix).origin);
    delayMs = robots.delaySeconds * 1000;
    const last = await inReadTransaction(ctx, ({ db }) =>
      db.docScan.findFirst({ where: { siteId: site.id, state: "done" }, orderBy: { id: "desc" } }),
    );
    const resumeAt = docScanJson.progress.read(last)?.stopped_at;
    await new Crawl({ site, get, robots, progress, resumeAt, snapshots: await Snapshots.load(claim, progress) }).run();
  } finally {
    signal?.removeEventListener("abort", latch.raise);
  }
}
