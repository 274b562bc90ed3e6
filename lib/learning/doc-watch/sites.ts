import { z } from "zod";
import { loadOpenBoard } from "@/lib/cards/boards";
import { requireAssignee } from "@/lib/cards/forms";
import { DOC_LIMITS } from "@/lib/model/doc-watch";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { plural } from "@/lib/model/format";
import { docScanJson } from "@/lib/model/json-columns";
import { type SiteView, scanView, siteView } from "@/lib/model/views/doc-watch";
import {
  forbid,
  inReadTransaction,
  read,
  requirePermission,
  task,
  type WriteContext,
  write,
} from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { endScan } from "./claim";
import { siteGuard } from "./guards";
import { runScan } from "./scan";
import { loadScan, loadSite, type Site, toScanView, toSiteView, visibleSites } from "./store";
import { isSitemap, isUnder, prefixOf, requireUrl } from "./urls";

const MAX_SITES = 200;

const address = z.string().trim().min(1).max(2000);
const scanRequest = z.strictObject({
  board: field.boardSlug,
  url: address.describe("The landing page, a sitemap or a feed"),
  prefix: address.optional().describe("Only pages under it are read; the URL's folder if omitted"),
  assignee: field.name.nullish().describe("Who works a released card. Kept for later scans, as are the limits"),
  max_pages: z.int().min(1).max(DOC_LIMITS.mostPages).optional(),
  max_seconds: field.duration.pipe(z.int().min(1).max(DOC_LIMITS.mostSeconds)).optional(),
  baseline: z.boolean().default(false).describe("Store the pages as they are, and make no cards"),
});
type ScanRequest = z.output<typeof scanRequest>;

export const scanDocs = write({
  summary: "Scan a documentation site. If a scan of it is under way, that one is returned",
  route: "POST /boards/{board}/docs",
  access: ["create"],
  input: scanRequest,
  output: siteView.extend({ scan: scanView }),
  run: (ctx, input) => requestScan(ctx, input),
});

export async function requestScan(
  ctx: WriteContext,
  input: ScanRequest,
  replyTo: string[] = [],
): Promise<SiteView & { scan: NonNullable<SiteView["scan"]> }> {
  // Its cards would escape the worker's tenant, and the limit on how many it may create.
  if (ctx.actor.run?.cardId) throw forbid("A card's worker may not scan a site. Ask a person, or use a job.");
  const site = await saveSite(ctx, input);
  const { name: requestedBy, personId } = ctx.actor;
  const open = await ctx.db.docScan.findUnique({ where: { openKey: site.id } });
  if (open && open.baseline !== input.baseline) {
    throw new Refusal("conflict", "Another kind of scan of this site is under way. Wait for it, or stop it.");
  }
  const told = docScanJson.replyTo.write([...new Set([...docScanJson.replyTo.read(open), ...replyTo])]);
  const fresh = { siteId: site.id, state: "queued", baseline: input.baseline, requestedBy, personId };
  const scan = await ctx.db.docScan.upsert({
    where: { openKey: site.id },
    create: { ...fresh, openKey: site.id, replyTo: told, createdAt: ctx.now },
    update: { replyTo: told },
  });
  const payload = { site: site.id, scan: scan.id, url: site.url };
  await appendEvent(ctx, { kind: "docs_scan_requested", boardSlug: site.boardSlug, payload });
  return { ...(await toSiteView(ctx, site)), scan: await toScanView(ctx, scan) };
}

async function saveSite(ctx: WriteContext, input: ScanRequest): Promise<Site> {
  const { slug: boardSlug } = await loadOpenBoard(ctx, input.board);
  const url = requireUrl(input.url, "url");
  const given = input.prefix === undefined ? null : prefixOf(requireUrl(input.prefix, "prefix", url.href));
  const same = given ? null : await ctx.db.docSite.findFirst({ where: { boardSlug, url: url.href } });
  const prefix = given ?? same?.prefix ?? prefixOf(url);
  if (!isSitemap(url) && !isUnder(url, prefix)) {
    throw new Refusal("invalid", `The URL is not under the prefix ${prefix}.`, { field: "prefix" });
  }
  if (input.assignee) await requireAssignee(ctx, input.assignee, "assignee");
  if ((await ctx.db.docSite.count({ where: { boardSlug, prefix: { not: prefix } } })) >= MAX_SITES) {
    throw new Refusal("too_large", `The board watches the limit of ${MAX_SITES} sites. Forget one first.`);
  }
  const { assignee, max_pages: maxPages, max_seconds: maxSeconds } = input;
  const limits = { maxPages: maxPages ?? DOC_LIMITS.pages, maxSeconds: maxSeconds ?? DOC_LIMITS.seconds };
  return ctx.db.docSite.upsert({
    where: { boardSlug_prefix: { boardSlug, prefix } },
    create: { boardSlug, prefix, url: url.href, assignee, ...limits, createdAt: ctx.now },
    update: { url: url.href, assignee, maxPages, maxSeconds },
  });
}

export const listSites = read({
  summary: "List the watched documentation sites, each with its latest scan",
  route: "GET /docs/sites",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug.optional() }),
  output: z.array(siteView),
  async run(ctx, { board }) {
    const views: SiteView[] = [];
    for (const site of await visibleSites(ctx, board)) views.push(await toSiteView(ctx, site));
    return views;
  },
});

export const showScan = read({
  summary: "Show a scan's progress or result",
  route: "GET /docs/scans/{scan}",
  access: ["read"],
  input: z.strictObject({ scan: field.rowId }),
  output: scanView,
  run: async (ctx, { scan }) => toScanView(ctx, await loadScan(ctx, scan)),
});

export const workScan = task({
  summary: "Do a waiting scan now. This is for when no workers process is up",
  route: "POST /docs/scans/{scan}/work",
  access: ["create"],
  input: z.strictObject({ scan: field.rowId }),
  output: scanView,
  async run(scope, { scan }) {
    await inReadTransaction(scope, (ctx) => loadScan(ctx, scan));
    await runScan(scope.app, scan);
    return inReadTransaction(scope, async (ctx) => toScanView(ctx, await loadScan(ctx, scan)));
  },
});

export const stopScan = write({
  summary: "Stop a site's scan. The cards that it has made stay",
  route: "POST /docs/sites/{site}/stop",
  access: ["create", "review"],
  input: z.strictObject({ site: field.rowId.describe("The site's id") }),
  guard: siteGuard,
  output: siteView,
  async run(ctx, input) {
    const site = await loadSite(ctx, input.site);
    const scan = await ctx.db.docScan.findUnique({ where: { openKey: site.id } });
    if (!scan) throw new Refusal("conflict", `No scan of ${site.prefix} is under way.`);
    const own = scan.personId !== null && scan.personId === ctx.actor.personId;
    if (!own) requirePermission(ctx.actor, ["route", "review"], "stop another's scan");
    await endScan(ctx, { ...scan, site }, "stopped");
    return toSiteView(ctx, site);
  },
});

export const forgetSite = write({
  summary: "Forget a site and its stored pages. Its cards stay",
  route: "DELETE /docs/sites/{site}",
  access: ["route"],
  input: z.strictObject({ site: field.rowId.describe("The site's id") }),
  guard: siteGuard,
  output: siteView,
  async run(ctx, input) {
    const view = await toSiteView(ctx, await loadSite(ctx, input.site));
    if (view.held > 0) {
      throw new Refusal("conflict", `It has ${plural(view.held, "held card")}. Release or dismiss them first.`);
    }
    await ctx.db.docSite.delete({ where: { id: view.id } });
    await appendEvent(ctx, { kind: "docs_site_forgotten", boardSlug: view.board, payload: { url: view.url } });
    return view;
  },
});
