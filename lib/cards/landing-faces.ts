import { clip } from "@/lib/model/format";
import type { LandingState } from "@/lib/model/repositories";
import type { CardFace } from "@/lib/model/views/card";
import type { Context } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { briefFor } from "./repositories/store";

const DETAIL_CHARACTERS = 500;

type Row = Pick<Card, "id" | "status" | "landing" | "targetBranch" | "repoName">;
type Parts = Pick<CardFace, "landing" | "source">;

/** What the faces of these cards say of their repositories. Cards with none cost no query. */
export async function loadRepositoryParts(ctx: Context, cards: Row[]): Promise<(card: Row) => Parts> {
  const startsSoon = ({ status, landing }: Row): boolean => landing === null && ["ready", "review"].includes(status);
  const homeBound = cards.filter((card) => card.landing === "queued" || startsSoon(card));
  const sources = new Map<string | null, NonNullable<CardFace["source"]>>();
  for (const name of new Set(homeBound.flatMap((card) => card.repoName ?? []))) {
    const repository = await ctx.db.direct.one("Repository", { name });
    if (!repository) continue;
    const hosts: string[] = [];
    for (const { host } of await ctx.db.direct.all("Place", { repoName: name }, ["host"])) {
      if ((await briefFor(ctx, repository, host)).knows_target) hosts.push(host);
    }
    sources.set(name, {
      repo: name,
      home: repository.homeHost,
      hosts,
      ...(repository.setup !== null && { has_setup: true }),
    });
  }
  const begun = cards.filter(({ landing }) => ["queued", "open", "failed"].includes(landing ?? "")).map(({ id }) => id);
  const landings =
    begun.length === 0 ? [] : await ctx.db.direct.all("Landing", { cardId: begun }, ["id", "cardId", "detail"]);
  const details = new Map(landings.sort((a, b) => a.id - b.id).map(({ cardId, detail }) => [cardId, detail]));

  return (card) => {
    const source = sources.get(card.repoName);
    if (card.landing === null) return source && startsSoon(card) ? { source } : {};
    const detail = details.get(card.id);
    return {
      landing: {
        state: card.landing as LandingState,
        branch: card.targetBranch,
        ...(card.landing === "queued" && source && { home: source.home }),
        ...(detail && { detail: clip(detail, DETAIL_CHARACTERS) }),
      },
    };
  };
}
