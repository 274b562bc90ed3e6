import { type CardRow, openParents } from "@/lib/cards";
import { cardBudgets } from "@/lib/cards/budgets";
import { plural } from "@/lib/model/format";
import { cardJson } from "@/lib/model/json-columns";
import { formatUtc } from "@/lib/model/local-times";
import { cardPath } from "@/lib/model/paths";
import type { ManifestView } from "@/lib/model/views/manifest";
import { sameModel } from "@/lib/review/judge";
import { declaredModel, spawnsWorkers } from "@/lib/runs/lanes";
import { addLimit } from "./breakers";
import { addCardWork } from "./card-work";
import { addContract } from "./checkers";
import { Form } from "./form";
import type { Scene } from "./scene";
import { BUILT_IN, fromLane, type Source } from "./sources";

type Listed = Omit<CardRow, "body" | "result">;

export async function cardManifest(scene: Scene, card: Listed): Promise<ManifestView> {
  const { ctx } = scene;
  const pathOf = (id: string): string => cardPath({ board: card.boardSlug, id });
  const own: Source = { kind: "card", name: null, link: pathOf(card.id) };
  // While it is with a reviewer, the assignee may be that reviewer.
  const underReview = card.queue === "review" || card.status === "review";
  const assignee = underReview ? (card.implementer ?? card.assignee) : card.assignee;
  const form = new Form(scene, await scene.board(card.boardSlug), scene.lane(assignee));
  const run =
    card.currentRunId && !underReview ? await ctx.db.run.findUnique({ where: { id: card.currentRunId } }) : null;

  form.add("goal", card.goalMode ? "Works until it has proven" : "Asks", card.title, own);
  addContract(form, cardJson.goal.read(card), own);
  await addTrigger(form, card, own);
  await addCardWork(form, { ...card, assignee }, { own, reportedModel: run?.model });
  addReviewer(form, card, own);
  for (const { holderId, gauge } of await cardBudgets(ctx, card)) {
    const source = holderId === card.id ? own : { ...own, name: holderId, link: pathOf(holderId) };
    addLimit(form, gauge.name, gauge.threshold, source);
  }

  form.add("record", "History", "Each move, run and hand-off, with what its checks found", BUILT_IN);
  form.add("record", "Workspace", [card.workspaceKind, card.branchName].filter(Boolean).join(", "), own);
  const children = await ctx.db.link.count({ where: { parentId: card.id, kind: "gates" } });
  form.add("handoff", "Success opens", children > 0 ? plural(children, "card") : null, own);
  form.add("handoff", "At a breaker", "It is blocked with its work kept, and goes to the inbox", BUILT_IN);

  const ended = card.reference || card.status === "done" || card.status === "archived";
  const heading = { id: card.id, title: card.title, state: card.status, link: pathOf(card.id) };
  return form.finish({ ...heading, mechanism: "card" }, { ended });
}

async function addTrigger(form: Form, card: Listed, own: Source): Promise<void> {
  const { lane, scene } = form;
  if (card.reference) return form.add("trigger", "Starts", "Never: it is a reference", own);
  if (lane && spawnsWorkers(lane)) {
    form.add("trigger", "Starts", "When it is ready and its lane has a free slot", fromLane(lane));
  } else form.add("trigger", "Starts", "When someone claims it", lane ? fromLane(lane) : BUILT_IN);
  if (card.status === "triage" || card.status === "blocked") form.add("trigger", "Held", "Until it is released", own);
  const parents = await openParents(scene.ctx, card.id);
  form.add("trigger", "Waits for", parents.map(({ id }) => id).join(", "), own);
  if (card.wakeAt) {
    form.add("trigger", "Wakes", formatUtc(card.wakeAt), own);
    form.needsClock("dispatcher");
  }
  if (card.goalMode) form.add("trigger", "Repeats", "After each turn that leaves the goal unproven", own);
}

function addReviewer(form: Form, { reviewer, modelOverride }: Listed, own: Source): void {
  form.add("checker", "Reviewer", reviewer, own);
  const lane = form.scene.lane(reviewer);
  if (!lane || !spawnsWorkers(lane)) return;
  form.needsClock("dispatcher");
  const [makes, reviews] = [form.lane, lane].map((one) => declaredModel(modelOverride, one));
  if (makes && reviews && sameModel(makes, reviews)) {
    form.flag("own_model", "checker", `The reviewer ${lane.name} runs the maker's own model (${reviews}).`);
  }
}
