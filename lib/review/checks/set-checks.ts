import { z } from "zod";
import {
  annotateCard,
  type CardChanges,
  type CardRow,
  cardGuard,
  consequenceOf,
  hasContract,
  highestConsequence,
  loadOpenCard,
  requireNotBelowBoard,
  requireNotItsWorker,
  requireProvable,
  requireRequesterOrRouter,
  storedGates,
  toCardView,
  withGates,
  withProbes,
} from "@/lib/cards";
import { completionContract, gateCommand, goalContract } from "@/lib/model/checks";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { cardJson } from "@/lib/model/json-columns";
import { CONSEQUENCES } from "@/lib/model/statuses";
import { cardView } from "@/lib/model/views/card";
import { type Context, forbid, write } from "@/lib/platform/context";

const edits = z.strictObject({
  add_gates: z
    .array(gateCommand)
    .max(20)
    .default([])
    .describe("Each the name of a gate, or from an orchestrator a shell line"),
  add_probes: z.array(gateCommand).max(20).default([]).describe("Shell lines that check what the worker left running"),
  remove_gates: z.array(gateCommand).max(100).default([]).describe("By name or by command"),
  gate_timeout: field.duration.optional(),
  consequence: z.enum(CONSEQUENCES).optional(),
  completion_contract: completionContract.nullish(),
  goal: goalContract.omit({ criteria: true }).optional(),
  add_criteria: goalContract.shape.criteria,
  remove_criterion: z.int().min(1).optional().describe("Counted from 1"),
});

export const setChecks = write({
  summary: "Change a card's gates, consequence, contract or criteria",
  route: "POST /boards/{board}/cards/{id}/checks",
  access: ["tend", "route"],
  guard: cardGuard,
  input: edits.extend(field.cardRef),
  output: cardView,
  async run(ctx, { id, board: slug, ...input }) {
    const { card, board } = await loadOpenCard(ctx, { id, board: slug });
    await requireMaySetChecks(ctx, card);
    if (input.consequence) requireNotBelowBoard(input.consequence, board);
    const current = storedGates(card);
    const absent = input.remove_gates.find(
      (text) => !current.some((gate) => gate.name === text || gate.command === text),
    );
    if (absent !== undefined)
      throw new Refusal("not_found", `${card.id} has no gate "${absent}".`, { field: "remove_gates" });
    const kept = current.filter(
      (gate) => !input.remove_gates.some((text) => gate.name === text || gate.command === text),
    );
    const added = await withGates(ctx, kept, input.add_gates, input.gate_timeout);
    const gates = await withProbes(ctx, added, input.add_probes, input.gate_timeout);
    const set: CardChanges = given({
      gates: cardJson.gates.write(gates),
      consequence: input.consequence,
      completionContract: input.completion_contract,
      goal: editedGoal(card, input),
    });

    const lowers =
      input.consequence && highestConsequence(input.consequence, consequenceOf(card, board)) !== input.consequence;
    const rebinds = hasContract(card) && input.completion_contract !== undefined;
    if (kept.length < current.length || lowers || rebinds || input.goal || input.remove_criterion)
      await requireMayWeaken(ctx, card);
    await requireProvable(ctx, board, { ...card, ...set });
    return toCardView(await annotateCard(ctx, card, { event: "checks_changed", payload: given(input), set }));
  },
});

function editedGoal(
  card: CardRow,
  { goal, add_criteria, remove_criterion }: z.output<typeof edits>,
): string | null | undefined {
  if (!goal && add_criteria.length === 0 && remove_criterion === undefined) return undefined;
  const current = cardJson.goal.read(card) ?? { criteria: [] };
  if ((remove_criterion ?? 0) > current.criteria.length)
    throw new Refusal("not_found", `${card.id} has no criterion ${remove_criterion}.`);
  const criteria = [...current.criteria.filter((_text, index) => index + 1 !== remove_criterion), ...add_criteria];
  if (!goalContract.safeParse({ criteria }).success)
    throw new Refusal("too_large", "A goal is limited to 50 criteria.");
  return cardJson.goal.write({ ...current, ...given(goal ?? {}), criteria });
}

export async function requireMaySetChecks(ctx: Context, card: CardRow): Promise<void> {
  requireRequesterOrRouter(ctx.actor, card, "change the checks of");
  // A hand-off is judged by the checks that it was made under.
  const pending =
    card.currentRunId !== null &&
    (await ctx.db.run.count({ where: { id: card.currentRunId, evidence: { not: null } } })) > 0;
  if (!pending && card.queue !== "review" && card.status !== "done" && card.status !== "archived") return;
  throw new Refusal(
    "conflict",
    `${card.id} has a hand-off that has been through its gates, so its checks cannot change until it is back at work.`,
  );
}

async function requireMayWeaken(ctx: Context, card: CardRow): Promise<void> {
  if (ctx.actor.kind === "run") throw forbid("A worker can add to a card's checks, but cannot remove or rewrite one.");
  await requireNotItsWorker(ctx, card, "weaken its checks");
}
