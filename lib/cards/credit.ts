// Who did the work. A run's lane is only its card's assignee at the time, whoever it was that acted.
import { OWNER } from "@/lib/model/access";
import type { Outcome } from "@/lib/model/outcomes";
import type { Context } from "@/lib/platform/context";
import type { Prisma, Run } from "@/lib/platform/db";

export const CREDIT_COLUMNS = { lane: true, claimedBy: true, turns: true } as const;
export type Credit = (run: Pick<Run, keyof typeof CREDIT_COLUMNS>) => string;

/** The runs whose hand-off went through. Reviewing is not making. */
export const HANDED_OFF = {
  queue: "ready",
  outcome: { in: ["completed", "review_requested"] satisfies Outcome[] },
} satisfies Prisma.RunWhereInput;

/**
 * A card's run counts for whoever claimed it, or handed off without a claim. The workers of a manual lane may claim as the
 * owner, which names nobody, so those claims count for the lane.
 */
export async function loadCredit({ db }: Context): Promise<Credit> {
  const manual = new Set((await db.direct.all("Lane", { kind: "manual" }, ["name"])).map(({ name }) => name));
  return ({ lane, claimedBy, turns }) =>
    lane !== null && manual.has(lane) && claimedBy === OWNER.name && turns > 0 ? lane : claimedBy;
}

/** The runs of a lane or a person. A manual lane's are all the claims that held its slots. */
export async function creditedTo({ db }: Context, name: string): Promise<Prisma.RunWhereInput> {
  const lane = await db.direct.one("Lane", { name });
  const errands = { lane: name, subject: { not: "card" } };
  if (!lane) return { OR: [{ subject: "card", claimedBy: name }, errands] };
  return { lane: name, OR: [{ claimedBy: name }, lane.kind === "manual" ? { turns: { gt: 0 } } : errands] };
}

/** Whose hand-off each of a few cards last had. */
export async function makersOf(ctx: Context, ids: string[]): Promise<Map<string | null, string>> {
  const credit = await loadCredit(ctx);
  const runs = await ctx.db.run.findMany({
    where: { cardId: { in: ids }, ...HANDED_OFF },
    select: { ...CREDIT_COLUMNS, id: true, cardId: true },
  });
  return new Map(runs.sort((a, b) => a.id - b.id).map((run) => [run.cardId, credit(run)]));
}
