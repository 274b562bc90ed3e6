import { can } from "@/lib/model/access";
import { configOf } from "@/lib/model/lanes";
import { spawnsWorkers } from "@/lib/runs/lanes";
import type { Form } from "./form";
import { fromLane, type Source } from "./sources";

/** The lane, and its model unless the work pins another. */
export function addLane(form: Form, chosenBy: Source, pin: { model: string | null; source: Source }): void {
  const { lane, scene } = form;
  if (!lane) return;
  const { model, command } = configOf(lane);
  form.add("maker", "Lane", `${lane.name} (${lane.kind})`, chosenBy);
  form.add("maker", "Model", pin.model ?? model, pin.model === null ? fromLane(lane) : pin.source);
  if (can(scene.ctx.actor, "install")) form.add("maker", "Command", command, fromLane(lane));
  if (spawnsWorkers(lane)) form.needsClock("dispatcher");
}
