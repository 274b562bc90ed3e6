import { z } from "zod";
import {
  addComment,
  assignCard,
  type CardRow,
  cardGuard,
  changeRepository,
  loadOpenCard,
  promoteCard,
  requireMayPromote,
  resolves,
} from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { type Context, write } from "@/lib/platform/context";

export const routeCard = write({
  summary: "Give a request to a lane or a person, and release it from triage",
  route: "POST /boards/{board}/cards/{id}/route",
  access: ["route"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    assignee: field.name,
    repo: field.boardSlug.nullish().describe("The repository that it is to work in. Null gives it a scratch folder"),
    note: field.note.optional().describe("Kept as a comment"),
  }),
  output: cardView,
  async run(ctx, { assignee, repo, note, ...ref }) {
    const { card, board } = await loadOpenCard(ctx, ref);
    await requireMayRoute(ctx, card);
    await requireAssignee(ctx, assignee, "assignee");
    if (repo !== undefined) await changeRepository(ctx, card, board, repo);
    if (note?.trim()) await addComment(ctx, card, { body: note });
    const assigned = await assignCard.run(ctx, { ...ref, assignee }, undefined);
    if (card.status === "ready") return assigned;
    return promoteCard.run(ctx, { ...ref, force: false, dry_run: false }, undefined);
  },
});

export async function requireMayRoute(ctx: Context, card: CardRow): Promise<void> {
  if (card.status !== "triage" && card.status !== "ready") {
    throw new Refusal("conflict", `${card.id} no longer waits to be routed: its status is ${card.status}.`);
  }
  if (card.status === "triage") await requireMayPromote(ctx, card);
}

export async function requireAssignee(ctx: Context, name: string, input: string): Promise<void> {
  if (await resolves(ctx, name)) return;
  throw new Refusal("not_found", `No lane or person is named "${name}".`, { field: input });
}
