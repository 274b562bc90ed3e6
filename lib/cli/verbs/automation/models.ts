import { describeUsage } from "@/lib/model/orchestration";
import type { ModelView } from "@/lib/model/views/orchestration";
import { group, plain } from "../../plain";
import { removing } from "../../removal";
import { tableOf } from "../../text";

const formatModels = tableOf<ModelView>("No models.", {
  NAME: "name",
  API: "api",
  MODEL: "model_id",
  ADDRESS: "base_url",
  KEY: (model) => model.key_variable && `${model.key_variable}${model.key_set ? "" : " (not set)"}`,
  "$ IN / OUT": (model) => `${model.input_price ?? "?"} / ${model.output_price ?? "?"}`,
  "OUTPUT LIMIT": (model) => String(model.max_output_tokens ?? "default"),
  ROLES: "roles",
});

const fields = { model_id: "--model <id>", key_variable: "--key-env <name>", roles: "--role <roles>" };

export const modelVerbs = group("models", "Name the models that Muster itself asks", [
  plain("list|ls", "models.list", formatModels, { isDefault: true }),
  plain("add <name>", "models.add", formatModels, { fields }),
  plain("update|set <name>", "models.update", formatModels, { fields }),
  plain("remove|rm <name>", "models.remove", (model) => `Removed the model ${model.name}.`, removing("model")),
  plain("test <name>", "models.test", ({ name, usage }) => `${name} answered (${describeUsage(usage)}).`),
]);
