import { z } from "zod";
import { annotateCard, type CardRow, cardGuard, changeRepository, loadOpenCard, toCardView } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardJson } from "@/lib/model/json-columns";
import { cardView } from "@/lib/model/views/card";
import { hostLabels } from "@/lib/model/views/hosts";
import { type WriteContext, write } from "@/lib/platform/context";

export const placeCard = write({
  summary: "Change which hosts may run a card, or the repository of one that has not started",
  route: "POST /boards/{board}/cards/{id}/place",
  access: ["route"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    host_labels: hostLabels.optional().describe("A host must have them all. Its name counts as one"),
    repo: field.boardSlug.nullish().describe("The repository that it is to work in. Null gives it a scratch folder"),
    leave_workspace: z.boolean().default(false).describe("Let it start afresh, without the files on its last host"),
  }),
  output: cardView,
  async run(ctx, { host_labels: labels, repo, leave_workspace: leaves, ...ref }) {
    let { card, board } = await loadOpenCard(ctx, ref);
    if (!labels && !leaves && repo === undefined)
      throw new Refusal("invalid", "Give host labels or a repository, or let the card leave its workspace.");
    if (leaves && (card.currentRunId !== null || card.stoppingRunId !== null)) {
      throw new Refusal("conflict", `${card.id} has a worker in its workspace. Reclaim it, and wait for that to stop.`);
    }
    if (repo !== undefined) card = await changeRepository(ctx, card, board, repo);
    if (leaves) card = await leaveWorkspace(ctx, card);
    if (labels) {
      const set = { hostLabels: cardJson.hostLabels.write(labels) };
      card = await annotateCard(ctx, card, { event: "placed", payload: { host_labels: labels }, set });
    }
    return toCardView(card);
  },
});

/** The old host keeps the files until the card is archived. */
export async function leaveWorkspace(ctx: WriteContext, card: CardRow): Promise<CardRow> {
  const { id: cardId, workspaceHost: host } = card;
  if (host === null) return card;
  if (card.workspaceKind !== "dir") {
    await ctx.db.leftWorkspace.upsert({
      where: { host_cardId: { host, cardId } },
      create: { host, cardId },
      update: {},
    });
  }
  return annotateCard(ctx, card, {
    event: "workspace_released",
    payload: { host, path: card.workspacePath },
    set: { workspaceHost: null, baseCommit: null },
  });
}
