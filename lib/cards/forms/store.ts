import { seesBoard } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import type { FormView } from "@/lib/model/forms";
import { formJson } from "@/lib/model/json-columns";
import type { Consequence } from "@/lib/model/statuses";
import type { Context } from "@/lib/platform/context";
import type { Form } from "@/lib/platform/db";

/** A form on a board that the actor may not see is answered exactly as one that does not exist. */
export async function loadForm(ctx: Context, name: string): Promise<FormView> {
  const form = await ctx.db.form.findUnique({ where: { name } });
  if (form && seesBoard(ctx.actor, form.boardSlug)) return toFormView(form);
  throw new Refusal("not_found", `There is no form "${name}".`, { field: "name" });
}

export function toFormView(form: Form): FormView {
  return {
    name: form.name,
    board: form.boardSlug,
    title: form.title,
    description: form.description,
    fields: formJson.fields.read(form),
    lane: form.lane,
    repo: form.repo,
    gates: formJson.gates.read(form),
    consequence: form.consequence as Consequence | null,
    path: `/forms/${form.name}`,
  };
}

export async function firstMissingGate(ctx: Context, names: string[]): Promise<string | undefined> {
  const defined = await ctx.db.gate.findMany({ where: { name: { in: names } }, select: { name: true } });
  return names.find((name) => !defined.some((gate) => gate.name === name));
}
