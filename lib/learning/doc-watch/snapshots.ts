import { createHash } from "node:crypto";
import { insertCard, newCard } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { DOC_HOLD } from "@/lib/model/doc-watch";
import { clip } from "@/lib/model/format";
import type { ScanProgress } from "@/lib/model/views/doc-watch";
import { inReadTransaction, type WriteContext } from "@/lib/platform/context";
import { type Change, cardBody, cardTitle, diffOf } from "./card-text";
import type { Claim } from "./claim";

export interface Known {
  url: string;
  hash: string;
  listed: boolean;
}

interface Read {
  url: URL;
  title: string;
  text: string;
  listed: boolean;
}

/** A site's stored pages. Only the holder of the claim writes them, so what it has read of them stays true. */
export class Snapshots {
  private constructor(
    private readonly claim: Claim,
    private readonly progress: ScanProgress,
    readonly known: Map<string, Known>,
  ) {}

  static async load(claim: Claim, progress: ScanProgress): Promise<Snapshots> {
    const select = { key: true, url: true, hash: true, listed: true };
    const pages = await inReadTransaction(claim.ctx, ({ db }) =>
      db.docPage.findMany({ where: { siteId: claim.scan.siteId }, select, orderBy: { key: "asc" } }),
    );
    return new Snapshots(claim, progress, new Map(pages.map(({ key, ...page }) => [key, page])));
  }

  async save(key: string, { url: { href: url, pathname }, text, ...page }: Read): Promise<void> {
    const hash = createHash("sha256").update(text).digest("hex");
    const known = this.known.get(key);
    const listed = page.listed || (known?.listed ?? false);
    if (known?.hash === hash && known.listed === listed) return;
    const title = clip(page.title || pathname, 200);
    const before = known ? (await this.stored(key)).text : "";
    const change: Change = { kind: known ? "changed" : "new", url, title, diff: diffOf(before, text) };
    await this.claim.write(this.progress, async (ctx) => {
      const [id, data] = [this.idOf(key), { url, title, hash, text, listed }];
      await ctx.db.docPage.upsert({ where: { siteId_key: id }, create: { ...id, ...data }, update: data });
      if (known?.hash !== hash) await this.addCard(ctx, change);
    });
    this.known.set(key, { url, hash, listed });
  }

  async remove(key: string): Promise<void> {
    const { url, title, text } = await this.stored(key);
    const change: Change = { kind: "removed", url, title, diff: diffOf(text, "") };
    await this.claim.write(this.progress, async (ctx) => {
      await ctx.db.docPage.deleteMany({ where: this.idOf(key) });
      await this.addCard(ctx, change);
    });
    this.known.delete(key);
  }

  private idOf(key: string): { siteId: number; key: string } {
    return { siteId: this.claim.scan.siteId, key };
  }

  private stored(key: string): Promise<{ url: string; title: string; text: string }> {
    const where = { siteId_key: this.idOf(key) };
    return inReadTransaction(this.claim.ctx, ({ db }) => db.docPage.findUniqueOrThrow({ where }));
  }

  private async addCard(ctx: WriteContext, change: Change): Promise<void> {
    const { id: scanId, site, baseline, requestedBy } = this.claim.scan;
    if (baseline) return;
    const input = newCard.parse({
      title: cardTitle(change),
      body: cardBody(change),
      assignee: site.assignee,
      created_by: requestedBy,
      // Its worker reads text from the web and proposes patches, for which it needs no repository.
      workspace_kind: "scratch",
      initial_status: "blocked",
      block_kind: "needs_input",
      block_clearer: "reviewer",
      block_reason: DOC_HOLD,
    });
    const { card } = await insertCard(ctx, await loadOpenBoard(ctx, site.boardSlug), input);
    await ctx.db.docChange.createMany({ data: { ...change, siteId: site.id, scanId, cardId: card.id } });
  }
}
