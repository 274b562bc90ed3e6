import { Refusal } from "@/lib/model/errors";
import { cardJson, repositoryJson } from "@/lib/model/json-columns";
import type { WriteContext } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { requireProvable } from "./check-choice";
import { storedGates } from "./checks";
import { annotateCard } from "./move";
import { withRepositoryGates } from "./repositories/identify";
import { loadNamedRepository, repositoryOf } from "./repositories/store";
import type { CardRow } from "./store";
import { checkoutOf } from "./workspace-choice";

const SCRATCH = { workspaceKind: "scratch", repoName: null, repoPath: null, branchName: null, targetBranch: null };

/** Gives a card that has not started another repository, with its gates in place of the old one's. Null gives it scratch. */
export async function changeRepository(
  ctx: WriteContext,
  card: CardRow,
  board: Board,
  name: string | null,
): Promise<CardRow> {
  if (name === null ? card.repoPath === null : name === card.repoName) return card;
  if (await ctx.db.direct.has("Run", { cardId: card.id }))
    throw new Refusal("conflict", `${card.id} has been worked on, so it keeps its workspace.`, { field: "repo" });
  const repository = name === null ? null : await loadNamedRepository(ctx, name);
  const old = await repositoryOf(ctx, card);
  const origin = card.originId === null ? null : await ctx.db.direct.one("Card", { id: card.originId });
  const [theirs, inherited] = [old ? repositoryJson.gates.read(old) : [], storedGates(origin)];
  const kept = storedGates(card).filter(({ name, command }) => {
    const isSame = (other: { name: string | null; command: string }): boolean =>
      other.name === name && (name !== null || other.command === command);
    return !theirs.some(isSame) || inherited.some(isSame);
  });
  const set = {
    ...SCRATCH,
    ...(repository && (await checkoutOf(ctx, repository, card.branchName ?? `wt/${card.id}`))),
    workspacePath: null,
    gates: cardJson.gates.write(repository ? withRepositoryGates(kept, repository) : kept),
  };
  await requireProvable(ctx, board, { ...card, ...set });
  return annotateCard(ctx, card, { event: "repository_changed", payload: { repo: name }, set });
}
