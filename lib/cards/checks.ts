import { policyOf } from "@/lib/cards/boards";
import type { Actor } from "@/lib/model/access";
import type { GateSpec } from "@/lib/model/checks";
import { cardJson, gateJson } from "@/lib/model/json-columns";
import { CONSEQUENCES, type Consequence } from "@/lib/model/statuses";
import { type Context, forbid, readSetting, requirePermission } from "@/lib/platform/context";
import type { Board, Card, Gate } from "@/lib/platform/db";

export function highestConsequence(...levels: (string | null | undefined)[]): Consequence {
  return CONSEQUENCES.findLast((level) => levels.includes(level)) ?? "routine";
}

export function consequenceOf(card: Partial<Pick<Card, "consequence">>, board: Board): Consequence {
  return highestConsequence(card.consequence, policyOf(board).consequence);
}

/** A card that a reviewer has sent back returns to review, whatever its worker says. */
export function needsReview(
  card: Pick<Card, "review" | "consequence" | "reviewRounds" | "implementer">,
  board: Board,
  changedFiles = false,
): boolean {
  if (consequenceOf(card, board) === "critical" || (card.reviewRounds > 0 && card.implementer !== null)) return true;
  return card.review ?? (changedFiles || policyOf(board).review === "always");
}

/** `origin` is the card whose checks are at stake: the one being edited, or the creating worker's own. */
export function requireMayWaiveReview(actor: Actor, board: Board, origin: Card | null): void {
  const boardAsks = policyOf(board).review === "always";
  if (actor.kind === "run" && (boardAsks || origin?.review !== false)) {
    throw forbid("A worker cannot waive review: the cards that it touches keep their checks.");
  }
  if (boardAsks) requirePermission(actor, ["route"], "waive review on a board that always asks for it");
}

export function storedGates(card: Partial<Pick<Card, "gates">> | null): GateSpec[] {
  return cardJson.gates.read({ gates: card?.gates ?? null });
}

/** The gates in force. A card keeps its copy of a named gate that is removed, so that the removal weakens no card. */
export function gatesOf(ctx: Context, card: Pick<Card, "gates">): Promise<GateSpec[]> {
  return currentGates(ctx, storedGates(card));
}

export async function currentGates(ctx: Context, stored: GateSpec[]): Promise<GateSpec[]> {
  const names = stored.flatMap((gate) => gate.name ?? []);
  const defined = names.length > 0 ? await ctx.db.gate.findMany({ where: { name: { in: names } } }) : [];
  return stored.map((copy) => defined.filter((gate) => gate.name === copy.name).map(toGateSpec)[0] ?? copy);
}

export function toGateSpec(gate: Gate): GateSpec {
  return {
    name: gate.name,
    command: gate.command,
    timeout_seconds: gate.timeoutSeconds,
    files: gateJson.files.read(gate),
    ...(gate.probe && { probe: true }),
  };
}

export function hasContract(card: Pick<Card, "completionContract">): boolean {
  return card.completionContract !== null && card.completionContract !== "local-only";
}

export async function judgeIsSet(ctx: Context): Promise<boolean> {
  return (await readSetting(ctx, "model_roles")).judge !== undefined;
}

export async function needsJudge(
  ctx: Context,
  card: Pick<Card, "consequence" | "goalMode">,
  board: Board,
): Promise<boolean> {
  return consequenceOf(card, board) !== "routine" || (card.goalMode && (await judgeIsSet(ctx)));
}
