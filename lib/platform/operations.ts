import { listEvents } from "./events/list";
import { addModel, listModels, removeModel, testModel, updateModel } from "./llm/manage";
import { showNetwork, updateNetwork } from "./net/allow-list";

export const OPERATIONS = {
  "events.list": listEvents,

  "models.list": listModels,
  "models.add": addModel,
  "models.update": updateModel,
  "models.remove": removeModel,
  "models.test": testModel,

  "network.show": showNetwork,
  "network.update": updateNetwork,
} as const;
