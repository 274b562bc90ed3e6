import { consequenceOf, gatesOf, hasContract, needsJudge, needsReview } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { DEFAULT_GOAL_TURNS } from "@/lib/model/checks";
import { configOf } from "@/lib/model/lanes";
import { failureLimit, runTimeLimit } from "@/lib/model/policy";
import type { Card } from "@/lib/platform/db";
import { MAX_TURNS } from "@/lib/review/checks";
import { countersOf } from "@/lib/runs/breakers";
import { addLaneLimits, addLimit } from "./breakers";
import { addGates, addJudge } from "./checkers";
import type { Form } from "./form";
import { addLane } from "./maker";
import { BUILT_IN, fromLane, fromPolicy, type Source, unlessDefault } from "./sources";

/** What decides how a card is worked: a real one, or the one that a job will make. */
export type CardWork = Pick<
  Card,
  | "assignee"
  | "modelOverride"
  | "gates"
  | "review"
  | "consequence"
  | "implementer"
  | "completionContract"
  | "workspaceKind"
  | "goalMode"
  | "goalMaxTurns"
  | "maxRetries"
  | "maxRuntimeSeconds"
  | "reviewRounds"
  | "goalTurns"
  | "idleRounds"
  | "attempts"
>;

interface Origins {
  own: Source;
  assignee?: Source;
  model?: Source;
  reportedModel?: string | null;
}

const COUNTER_SETTINGS = {
  review_rounds: "max_review_rounds",
  no_progress: "no_progress_limit",
  attempts: "attempt_cap",
} as const;

export async function addCardWork(form: Form, card: CardWork, origins: Origins): Promise<void> {
  await addMaker(form, card, origins);
  await addCheckers(form, card, origins);
  await addBreakers(form, card, origins.own);
}

async function addMaker(form: Form, card: CardWork, { own, assignee = own, model = own }: Origins): Promise<void> {
  const name = card.assignee;
  if (form.lane) return addLane(form, assignee, { model: card.modelOverride, source: model });
  if (name === null) return form.ifBlank("maker", "Nobody is assigned. Give it a lane or a person.");
  const isPerson = (await form.scene.ctx.db.person.count({ where: { name, disabledAt: null } })) > 0;
  if (isPerson) form.add("maker", "Person", name, assignee);
  form.ifBlank("maker", `No lane or person is named "${name}".`);
}

async function addCheckers(form: Form, card: CardWork, { own, reportedModel }: Origins): Promise<void> {
  const { board, lane, scene } = form;
  form.ifBlank("checker", "Only the maker's word says that it is done. Add a gate, or ask for review.");
  if (lane && configOf(lane).finish_on_exit) form.add("checker", "Exit code", "Must be 0", fromLane(lane));
  addGates(form, await gatesOf(scene.ctx, card), own);
  if (hasContract(card)) form.add("checker", "GitHub's required checks", card.completionContract, own);

  const consequence = consequenceOf(card, board);
  const raisedBy = card.consequence === consequence ? own : fromPolicy(board, "consequence");
  if (consequence !== "routine") form.add("checker", "Consequence", consequence, raisedBy);
  const judged = await needsJudge(scene.ctx, card, board);
  if (judged) await addJudge(form, card.modelOverride, reportedModel);
  if (judged || hasContract(card)) form.needsClock("judge", "checker");

  const reviewed = needsReview(card, board);
  const decidedBy = card.review === null ? fromPolicy(board, "review") : own;
  const askedBy = consequence === "critical" ? raisedBy : decidedBy;
  if (reviewed) form.add("checker", "Review", "Required", askedBy);
  const ifChanged = !reviewed && card.workspaceKind === "worktree" && needsReview(card, board, true);
  if (ifChanged) form.add("checker", "Review", "Required if it changes files", askedBy);
  const next = ifChanged ? "Review, or Done if no file changed" : reviewed ? "Review" : "Done";
  form.add("handoff", "Finished work goes to", next, askedBy);
}

async function addBreakers(form: Form, card: CardWork, own: Source): Promise<void> {
  const { board, lane } = form;
  const policy = policyOf(board);
  const config = lane && configOf(lane);
  if (!card.goalMode) form.add("breaker", "Turns in a run", MAX_TURNS, BUILT_IN);
  for (const { name, threshold } of countersOf(card, policy)) {
    const key = Object.entries(COUNTER_SETTINGS).find(([counter]) => counter === name)?.[1];
    addLimit(
      form,
      name,
      threshold,
      key ? fromPolicy(board, key) : unlessDefault(threshold === DEFAULT_GOAL_TURNS, own),
    );
  }
  const failuresBy = card.maxRetries === null ? fromPolicy(board, "failure_limit") : own;
  addLimit(form, "failures", failureLimit(card, policy), failuresBy);
  const inherited = lane && config?.max_runtime_seconds ? fromLane(lane) : fromPolicy(board, "max_runtime_seconds");
  addLimit(form, "run_time", runTimeLimit(card, config, policy), card.maxRuntimeSeconds === null ? inherited : own);
  await addLaneLimits(form);
}
