// A commit cannot be changed, so one that is known to hold the text is named, and kept from landing.
import { noteOnCard } from "@/lib/cards";
import { handoffJson } from "@/lib/model/json-columns";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Attachment } from "@/lib/platform/db";
import { barredCommits } from "@/lib/runs";
import type { Findings } from "./findings";

/** A diff or an artifact of a card, or else its title, which Muster puts into the messages of its commits. */
interface Source {
  cardId: string;
  file?: Attachment;
}

async function commitsHolding({ db }: Context, { cardId, file }: Source): Promise<string[]> {
  const handoffs = await db.direct.all("Handoff", { cardId }, ["changes"]);
  const commits = handoffs.map(handoffJson.changes.read).flatMap((changes) => {
    if (!changes?.file_count) return [];
    const holds = !file || changes.diff_id === file.id || changes.files.some(({ path }) => path === file.sourcePath);
    return holds ? changes.commit : [];
  });
  return [...new Set(commits)];
}

function hasLanded({ db }: Context, cardId: string, commit: string): Promise<boolean> {
  return db.direct.has("Landing", { cardId, commit, status: "landed" });
}

export async function nameCommits(ctx: Context, source: Source, findings: Findings): Promise<void> {
  const { cardId } = source;
  for (const commit of await commitsHolding(ctx, source)) {
    const where = "in the card's checkout and branch, in Muster's copy of the repository, and wherever it has landed";
    findings.remains.add(`The git commit ${commit} of ${cardId}: ${where}.`);
    if (!(await hasLanded(ctx, cardId, commit)))
      findings.effects.add(`The commit ${commit.slice(0, 12)} of ${cardId} can no longer land.`);
  }
}

export async function barCommits(ctx: WriteContext, source: Source): Promise<void> {
  const commits = await commitsHolding(ctx, source);
  if (commits.length === 0) return;
  const card = await ctx.db.direct.get("Card", { id: source.cardId });
  const barred = await barredCommits(ctx, card.id);
  for (const commit of commits) {
    if (barred.includes(commit) || (await hasLanded(ctx, card.id, commit))) continue;
    await noteOnCard(ctx, card, { event: "commit_barred", payload: { commit } });
  }
}
