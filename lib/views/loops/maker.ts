import { can } from "@/lib/model/access";
import { describeConfinement, gapsOf, whyUnconfinable } from "@/lib/model/confinement";
import { configOf } from "@/lib/model/lanes";
import { confinementsOf, onHost, usualConfinement } from "@/lib/model/placement";
import type { Confinement } from "@/lib/model/views/confinement";
import type { HostView } from "@/lib/model/views/hosts";
import { spawnsWorkers } from "@/lib/runs/lanes";
import type { Form } from "./form";
import { BUILT_IN, fromInstall, fromLane, type Source, unlessDefault } from "./sources";

/** The lane, and its model unless the work pins another. */
export function addLane(form: Form, chosenBy: Source, pin: { model: string | null; source: Source }): void {
  const { lane, scene } = form;
  if (!lane) return;
  const { model, command } = configOf(lane);
  form.add("maker", "Lane", `${lane.name} (${lane.kind})`, chosenBy);
  form.add("maker", "Model", pin.model ?? model, pin.model === null ? fromLane(lane) : pin.source);
  if (can(scene.ctx.actor, "install")) form.add("maker", "Command", command, fromLane(lane));
  if (spawnsWorkers(lane)) form.needsClock("dispatcher");
  for (const { host, confinement } of confinementsOf(scene.hosts, lane.name)) {
    const source = unlessDefault(confinement.level === "standard", fromLane(lane));
    addConfinement(form, host, confinement, source);
  }
}

/** A job's script runs on the server, at the server's own level. */
export function addScriptConfinement(form: Form): void {
  const [server] = form.scene.hosts;
  if (!server || form.lane) return;
  const source = unlessDefault(server.confine === "standard", fromInstall(form.scene.ctx, "/settings/hosts"));
  addConfinement(form, server, usualConfinement(server), source);
}

function addConfinement(form: Form, host: HostView, confinement: Confinement, source: Source): void {
  const obstacle = whyUnconfinable(confinement, host.can_confine);
  const gaps = gapsOf(confinement, host.can_confine?.as_root ?? false).join("; ");
  form.add("maker", onHost("Confinement", host.name), obstacle ?? describeConfinement(confinement), source);
  if (obstacle) form.flag("unconfined", "maker", `It waits on ${host.name}. ${obstacle}`);
  else form.add("maker", onHost("Can still", host.name), gaps, BUILT_IN);
  if (confinement.level === "none") form.flag("unconfined", "maker", `On ${host.name}, a worker can ${gaps}.`);
}
