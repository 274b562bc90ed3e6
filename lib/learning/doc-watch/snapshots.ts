import { createHash } from "node:crypto";
import { type CardRow, cancelCard, insertCard, loadCard, newCard } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { DOC_HOLD } from "@/lib/model/doc-watch";
import { clip } from "@/lib/model/format";
import type { ScanProgress } from "@/lib/model/views/doc-watch";
import { type Context, inReadTransaction, type WriteContext } from "@/lib/platform/context";
import { type Change, cardBody, cardTitle, diffAfter } from "./card-text";
import type { Claim } from "./claim";
import { keyOf } from "./urls";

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
    /** The cards that were held when the scan began, by their page. */
    private readonly held: Map<string, string[]>,
  ) {}

  static async load(claim: Claim, progress: ScanProgress): Promise<Snapshots> {
    const select = { key: true, url: true, hash: true, listed: true };
    const { siteId } = claim.scan;
    const [pages, changes] = await inReadTransaction(
      claim.ctx,
      async ({ db }) =>
        [
          await db.docPage.findMany({ where: { siteId }, select, orderBy: { key: "asc" } }),
          await db.docChange.findMany({ where: { siteId, held: true }, select: { url: true, cardId: true } }),
        ] as const,
    );
    const held = new Map<string, string[]>();
    for (const { url, cardId } of changes) {
      const key = keyOf(new URL(url));
      held.set(key, [...(held.get(key) ?? []), cardId]);
    }
    return new Snapshots(claim, progress, new Map(pages.map(({ key, ...page }) => [key, page])), held);
  }

  /** `?tab=2` gives the same page again, and so does each wrong link on a site that answers any address. */
  repeatsOneAbove(key: string, text: string): boolean {
    const hash = hashOf(text);
    return [...key.matchAll(/[/?]/g)].some(({ index }) => this.known.get(key.slice(0, index))?.hash === hash);
  }

  async save(key: string, { url: { href: url, pathname }, text, ...page }: Read): Promise<void> {
    const hash = hashOf(text);
    const known = this.known.get(key);
    const listed = page.listed || (known?.listed ?? false);
    if (known?.hash === hash && known.listed === listed) return;
    const title = clip(page.title || pathname, 200);
    const before = known ? (await this.stored(key)).text : "";
    const change = { kind: known ? "changed" : "new", url, title } as const;
    const diff = await this.diffFor(key, before, text);
    await this.claim.write(this.progress, async (ctx) => {
      const [id, data] = [this.idOf(key), { url, title, hash, text, listed }];
      await ctx.db.docPage.upsert({ where: { siteId_key: id }, create: { ...id, ...data }, update: data });
      if (known?.hash !== hash) await this.addCard(ctx, key, { ...change, diff });
    });
    this.known.set(key, { url, hash, listed });
  }

  async remove(key: string): Promise<void> {
    const { url, title, text } = await this.stored(key);
    const change: Change = { kind: "removed", url, title, diff: await this.diffFor(key, text, "") };
    await this.claim.write(this.progress, async (ctx) => {
      await ctx.db.docPage.deleteMany({ where: this.idOf(key) });
      await this.addCard(ctx, key, change);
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

  private async stillHeld({ db }: Context, key: string): Promise<{ cardId: string; kind: string; diff: string }[]> {
    const ids = this.held.get(key);
    return ids ? db.docChange.findMany({ where: { cardId: { in: ids }, held: true }, orderBy: { id: "asc" } }) : [];
  }

  private async diffFor(key: string, before: string, after: string): Promise<string> {
    const replaced = this.held.has(key)
      ? await inReadTransaction(this.claim.ctx, (ctx) => this.stillHeld(ctx, key))
      : [];
    return diffAfter(replaced, before, after);
  }

  /** A page has one held card, which is about its present text. */
  private async addCard(ctx: WriteContext, key: string, change: Change): Promise<void> {
    const { id: scanId, site, baseline, requestedBy } = this.claim.scan;
    if (baseline) return;
    const stale: CardRow[] = [];
    for (const { cardId: id } of await this.stillHeld(ctx, key)) stale.push(await loadCard(ctx, { id }));
    const input = newCard.parse({
      title: cardTitle(change),
      body: cardBody(change),
      assignee: stale.at(-1)?.assignee ?? site.assignee,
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
    for (const old of stale)
      await cancelCard(ctx, old, "archive", `Its page has changed again. ${card.id} replaces it.`);
  }
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
