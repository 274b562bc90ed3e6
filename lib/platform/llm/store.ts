import { Refusal } from "@/lib/model/errors";
import { MODEL_ROLES, type ModelApi, type ModelRole } from "@/lib/model/orchestration";
import type { ModelView } from "@/lib/model/views/orchestration";
import { type App, type Context, readSetting, type WriteContext, writeSetting } from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";

const PROVIDER_URLS: Record<ModelApi, string> = {
  openai: "https://api.openai.com/v1",
  anthropic: "https://api.anthropic.com/v1",
};

export function addressOf(model: Model): string {
  return model.baseUrl ?? PROVIDER_URLS[model.api as ModelApi];
}

export async function loadModel(ctx: Context, name: string): Promise<Model> {
  const model = await ctx.db.model.findUnique({ where: { name } });
  if (!model) throw new Refusal("not_found", `There is no model "${name}".`, { field: "name" });
  return model;
}

export async function modelFor(ctx: Context, role: ModelRole): Promise<Model> {
  const name = (await readSetting(ctx, "model_roles"))[role];
  if (name !== undefined) return loadModel(ctx, name);
  throw new Refusal(
    "conflict",
    `No model is set to ${role} cards. An admin can add one in Settings, or with \`muster models add\`.`,
  );
}

/** Gives a model exactly these roles, taking them from whichever model had them. */
export async function setRoles(ctx: WriteContext, name: string, roles: readonly ModelRole[]): Promise<void> {
  const others = Object.entries(await readSetting(ctx, "model_roles")).filter(([, holder]) => holder !== name);
  await writeSetting(ctx, "model_roles", Object.fromEntries([...others, ...roles.map((role) => [role, name])]));
}

/** After a change to the judge, whatever it has failed on is put to it again. */
export async function retryJudgments(ctx: WriteContext, name: string): Promise<void> {
  if ((await readSetting(ctx, "model_roles")).judge !== name) return;
  const where = { releasedAt: null, endedAt: null, phase: "judging", judgeErrors: { gt: 0 } };
  await ctx.db.run.updateMany({ where, data: { dueAt: ctx.now } });
}

export function keyOf(app: App, model: Model): string | undefined {
  return (model.keyVariable && app.env[model.keyVariable]?.trim()) || undefined;
}

export async function toModelView(ctx: Context, model: Model): Promise<ModelView> {
  const holders = await readSetting(ctx, "model_roles");
  return {
    name: model.name,
    api: model.api as ModelApi,
    base_url: model.baseUrl,
    model_id: model.modelId,
    key_variable: model.keyVariable,
    key_set: keyOf(ctx.app, model) !== undefined,
    input_price: model.inputPrice,
    output_price: model.outputPrice,
    max_output_tokens: model.maxOutputTokens,
    roles: MODEL_ROLES.filter((role) => holders[role] === model.name),
  };
}
