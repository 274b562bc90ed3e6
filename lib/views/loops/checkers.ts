import type { GateSpec, GoalContract } from "@/lib/model/checks";
import { objectionTo } from "@/lib/review/checks";
import { sameModel } from "@/lib/review/judge";
import { declaredModel } from "@/lib/runs/lanes";
import type { Form } from "./form";
import { fromInstall, type Source } from "./sources";

export function addContract(form: Form, contract: Partial<GoalContract> | null, source: Source): void {
  form.add("goal", "Outcome", contract?.outcome, source);
  form.add("goal", "Verification", contract?.verification, source);
  form.add("goal", "Constraints", contract?.constraints, source);
  form.add("goal", "Boundaries", contract?.boundaries, source);
  for (const criterion of contract?.criteria ?? []) form.add("goal", "Criterion", criterion, source);
  form.add("handoff", "Asks a person when", contract?.stop_when, source);
}

/** A named gate's command is the install's. */
export function addGates(form: Form, gates: GateSpec[], own: Source): void {
  for (const { name, command } of gates) {
    if (name === null) form.add("checker", "Gate", command, own);
    else form.add("checker", `Gate ${name}`, command, fromInstall(form.scene.ctx, "/settings/gates"));
  }
}

/** `reported` is the model that the run under way says it uses. */
export async function addJudge(form: Form, pinned: string | null, reported: string | null = null): Promise<void> {
  const { lane, scene } = form;
  const { ctx, judge } = scene;
  if (!judge) return form.flag("blank", "checker", "It needs a judge, and no model has the judge role.");
  form.add("checker", "Judge", judge.modelId, fromInstall(ctx, "/settings/models"));
  const work = { run: { lane: lane?.name ?? null, model: reported }, card: { modelOverride: pinned } };
  const objection = await objectionTo(ctx, work, judge);
  const isOwn = [declaredModel(pinned, lane), reported].some((model) => model && sameModel(model, judge.modelId));
  if (objection) form.flag(isOwn ? "own_model" : "unknown_model", "checker", objection);
}
