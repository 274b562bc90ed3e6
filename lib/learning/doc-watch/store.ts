import { Refusal } from "@/lib/model/errors";
import { docScanJson } from "@/lib/model/json-columns";
import { epoch } from "@/lib/model/time";
import type { ScanProgress, ScanView, SiteView } from "@/lib/model/views/doc-watch";
import { boardScope, type Context } from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";

export type Site = Prisma.DocSiteGetPayload<object>;
export type Scan = Prisma.DocScanGetPayload<{ include: { site: true } }>;

export function noProgress(): ScanProgress {
  return { source: null, found: 0, checked: 0, disallowed: 0, bound: null, dead_links: 0, failed: 0, problems: [] };
}

export async function loadSite(ctx: Context, id: number): Promise<Site> {
  const site = await ctx.db.docSite.findFirst({ where: { id, ...boardScope(ctx.actor) } });
  if (!site) throw new Refusal("not_found", `There is no site ${id}. \`muster learn sites\` lists them.`);
  return site;
}

export async function loadScan(ctx: Context, id: number): Promise<Scan> {
  const scan = await ctx.db.docScan.findFirst({ where: { id, site: boardScope(ctx.actor) }, include: { site: true } });
  if (!scan) throw new Refusal("not_found", `There is no scan ${id}.`);
  return scan;
}

/** Those on open boards that the caller sees. */
export async function visibleSites(ctx: Context, board?: string): Promise<Site[]> {
  const slug = boardScope(ctx.actor, board).boardSlug;
  const boards = await ctx.db.board.findMany({ where: { slug, archivedAt: null }, select: { slug: true } });
  const where = { boardSlug: { in: boards.map((open) => open.slug) } };
  return ctx.db.docSite.findMany({ where, orderBy: { id: "asc" } });
}

export async function toScanView({ db }: Context, scan: Omit<Scan, "site">): Promise<ScanView> {
  const made = await db.docChange.groupBy({ by: ["kind"], where: { scanId: scan.id }, _count: true });
  const count = (kind: string): number => made.find((group) => group.kind === kind)?._count ?? 0;
  return {
    id: scan.id,
    site: scan.siteId,
    state: scan.state as ScanView["state"],
    baseline: scan.baseline,
    new: count("new"),
    changed: count("changed"),
    removed: count("removed"),
    ...(docScanJson.progress.read(scan) ?? noProgress()),
    error: scan.error,
    requested_by: scan.requestedBy,
    created_at: epoch(scan.createdAt),
    ended_at: epoch(scan.endedAt),
  };
}

export async function toSiteView(ctx: Context, site: Site): Promise<SiteView> {
  const where = { siteId: site.id };
  const latest = await ctx.db.docScan.findFirst({ where, orderBy: { id: "desc" } });
  return {
    id: site.id,
    board: site.boardSlug,
    url: site.url,
    prefix: site.prefix,
    assignee: site.assignee,
    max_pages: site.maxPages,
    max_seconds: site.maxSeconds,
    pages: await ctx.db.docPage.count({ where }),
    held: await ctx.db.docChange.count({ where: { ...where, held: true } }),
    scan: latest && (await toScanView(ctx, latest)),
  };
}
