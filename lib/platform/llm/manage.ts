import { z } from "zod";
import { affected, consent } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { MODEL_APIS, MODEL_ROLES } from "@/lib/model/orchestration";
import { modelUsage, modelView } from "@/lib/model/views/orchestration";
import {
  inReadTransaction,
  read,
  readSetting,
  requireConsent,
  type SeenGuard,
  task,
  write,
} from "@/lib/platform/context";
import type { Model } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { askForJson } from "./ask";
import { loadModel, retryJudgments, setRoles, toModelView } from "./store";

const TEST_TIMEOUT_MS = 30_000;

const price = z.number().min(0).max(1_000_000).nullish().describe("US dollars for a million tokens");
const modelId = field.label.describe("What the provider calls the model");

const settings = z.strictObject({
  name: field.name,
  api: z.enum(MODEL_APIS).optional().describe("openai, the default, is any endpoint with OpenAI's chat completions"),
  model_id: modelId.optional(),
  base_url: z
    .string()
    .trim()
    .max(2000)
    .refine(
      (url) => /^https?:\/\/[^\s@?#]+$/i.test(url) && URL.canParse(url),
      "must be an address such as https://example.com/v1, with no password or query",
    )
    .nullish()
    .describe("Such as https://example.com/v1; null for the provider's own"),
  // Capitals only, so that a key which is pasted here by mistake is refused and not stored.
  key_variable: field.variableName
    .regex(/^[A-Z0-9_]+$/, "must be the name of an environment variable, in capitals, and not the key itself")
    .nullish()
    .describe("The variable in the server's environment that holds the key; null for no key"),
  input_price: price,
  output_price: price,
  max_output_tokens: z
    .int()
    .min(1)
    .max(10_000_000)
    .nullish()
    .describe("The most tokens in one answer, thinking included; null for the default of its API"),
  roles: z.array(z.enum(MODEL_ROLES)).optional().describe("A new model takes every vacant role unless given"),
});

function toColumns(input: z.output<typeof settings>): Partial<Model> {
  return given({
    api: input.api,
    modelId: input.model_id,
    baseUrl: input.base_url,
    keyVariable: input.key_variable,
    inputPrice: input.input_price,
    outputPrice: input.output_price,
    maxOutputTokens: input.max_output_tokens,
  });
}

const modelGuard: SeenGuard<{ name: string }> = {
  async look(ctx, { name }) {
    return { subject: `The model "${name}"`, facts: await toModelView(ctx, await loadModel(ctx, name)) };
  },
};

export const listModels = read({
  summary: "List the models that Muster itself asks",
  route: "GET /models",
  access: ["install"],
  input: z.strictObject({}),
  output: z.array(modelView),
  async run(ctx) {
    const models = await ctx.db.model.findMany({ orderBy: { name: "asc" } });
    return Promise.all(models.map((model) => toModelView(ctx, model)));
  },
});

export const addModel = write({
  summary: "Add a model",
  route: "POST /models",
  access: ["install"],
  input: settings.extend({ model_id: modelId }),
  output: modelView,
  async run(ctx, input) {
    const { name } = input;
    if (await ctx.db.model.findUnique({ where: { name } })) {
      throw new Refusal("conflict", `A model named "${name}" already exists.`, { field: "name" });
    }
    const model = await ctx.db.model.create({
      data: { api: "openai", ...toColumns(input), name, modelId: input.model_id, createdAt: ctx.now },
    });
    const holders = await readSetting(ctx, "model_roles");
    await setRoles(ctx, name, input.roles ?? MODEL_ROLES.filter((role) => holders[role] === undefined));
    await retryJudgments(ctx, name);
    await appendEvent(ctx, { kind: "model_added", payload: { name } });
    return toModelView(ctx, model);
  },
});

export const updateModel = write({
  summary: "Change a model, or the roles that it serves",
  route: "PATCH /models/{name}",
  access: ["install"],
  guard: modelGuard,
  input: settings,
  output: modelView,
  async run(ctx, input) {
    const { name } = await loadModel(ctx, input.name);
    const model = await ctx.db.model.update({ where: { name }, data: { ...toColumns(input), retryAt: null } });
    if (input.roles) await setRoles(ctx, name, input.roles);
    await retryJudgments(ctx, name);
    await appendEvent(ctx, { kind: "model_updated", payload: { name } });
    return toModelView(ctx, model);
  },
});

export const removeModel = write({
  summary: "Remove a model. Its roles fall vacant",
  route: "DELETE /models/{name}",
  access: ["install"],
  guard: modelGuard,
  input: z.strictObject({ name: field.name, ...consent }),
  output: modelView.extend(affected),
  async run(ctx, { name, ...sent }) {
    const removed = await toModelView(ctx, await loadModel(ctx, name));
    const dependents = await requireConsent(ctx, { kind: "model", name }, sent);
    await ctx.db.model.delete({ where: { name } });
    await setRoles(ctx, name, []);
    await appendEvent(ctx, { kind: "model_removed", payload: { name } });
    return { ...removed, dependents };
  },
});

export const testModel = task({
  summary: "Test a model with one small question",
  route: "POST /models/{name}/test",
  access: ["install"],
  input: z.strictObject({ name: field.name }),
  output: z.object({ name: z.string(), usage: modelUsage }),
  async run(scope, { name }) {
    const model = await inReadTransaction(scope, (ctx) => loadModel(ctx, name));
    const { usage } = await askForJson(scope.app, model, {
      instructions: "This is a test of the connection.",
      prompt: 'Answer {"ok": true}.',
      schema: z.object({ ok: z.literal(true) }),
      timeoutMs: TEST_TIMEOUT_MS,
    });
    return { name, usage };
  },
});
