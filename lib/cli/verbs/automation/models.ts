import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { describeUsage, MODEL_APIS, MODEL_ROLES, type ModelApi, type ModelRole } from "@/lib/model/orchestration";
import type { ModelView } from "@/lib/model/views/orchestration";
import { listOf, nullIfNone, orNone, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { table } from "../../text";

type ModelOptions = {
  api?: ModelApi;
  model?: string;
  baseUrl?: string;
  keyEnv?: string;
  inputPrice?: number | "none";
  outputPrice?: number | "none";
  role?: ModelRole[];
};

export function modelVerbs(program: Command, session: Session): void {
  const models = verb(program, "models", "Name the models that Muster itself asks");
  const show = (model: ModelView): Promise<void> => session.report(model, () => formatModels([model]));

  verb(models, "list", "List models", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("models.list", {}), formatModels));

  withModelOptions(writeVerb(models, "add", "Add a model"))
    .argument("<name>")
    .action(async (name, options) => {
      if (options.model === undefined) throw usageError("Give --model, with the provider's name for it.");
      await show(await session.write("models.add", { ...modelSettings(name, options), model_id: options.model }));
    });

  withModelOptions(writeVerb(models, "update", "Change a model, or the roles that it serves"))
    .alias("set")
    .argument("<name>")
    .action(async (name, options) => show(await session.write("models.update", modelSettings(name, options))));

  writeVerb(models, "remove", "Remove a model")
    .alias("rm")
    .argument("<name>")
    .action(async (name) =>
      session.report(await session.write("models.remove", { name }), (model) => `Removed the model ${model.name}.`),
    );

  verb(models, "test", "Ask a model one small question")
    .argument("<name>")
    .action(async (name) => {
      const result = await session.call("models.test", { name });
      await session.report(result, () => `${result.name} answered (${describeUsage(result.usage)}).`);
    });
}

function withModelOptions(command: Command): Command<[], ModelOptions> {
  return command
    .addOption(new Option("--api <api>", "openai, the default, is any compatible endpoint").choices(MODEL_APIS))
    .option("--model <id>", "what the provider calls the model")
    .option("--base-url <url>", "such as https://example.com/v1; none for the provider's own")
    .option("--key-env <name>", "the variable in the server's environment that holds the key; none for no key")
    .option("--input-price <usd>", "for a million tokens; none if unknown", orNone(price))
    .option("--output-price <usd>", "for a million tokens; none if unknown", orNone(price))
    .option(
      "--role <roles>",
      `${MODEL_ROLES.join(", ")} or none; a new model takes the vacant ones`,
      listOf(MODEL_ROLES),
    );
}

function modelSettings(name: string, options: ModelOptions): Input<"models.update"> {
  return {
    name,
    api: options.api,
    model_id: options.model,
    base_url: nullIfNone(options.baseUrl),
    key_variable: nullIfNone(options.keyEnv),
    input_price: nullIfNone(options.inputPrice),
    output_price: nullIfNone(options.outputPrice),
    roles: options.role,
  };
}

function price(text: string): number {
  if (!/^\$?\d*\.?\d+$/.test(text)) throw new InvalidArgumentError("Write it in dollars, like 3 or 0.25.");
  return Number(text.replace("$", ""));
}

function formatModels(models: ModelView[]): string[] {
  const rows = models.map((model) => [
    model.name,
    model.api,
    model.model_id,
    model.base_url,
    model.key_variable && `${model.key_variable}${model.key_set ? "" : " (not set)"}`,
    `${model.input_price ?? "?"} / ${model.output_price ?? "?"}`,
    model.roles.join(", ") || null,
  ]);
  return table(["NAME", "API", "MODEL", "ADDRESS", "KEY", "$ IN / OUT", "ROLES"], rows, "No models.");
}
