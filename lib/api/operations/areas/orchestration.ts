import * as orchestration from "@/lib/automation/planning";
import * as models from "@/lib/platform/llm";

export const ORCHESTRATION_OPERATIONS = {
  "cards.createGraph": orchestration.createGraph,
  "cards.swarm": orchestration.createSwarm,
  "cards.specify": orchestration.specifyCard,
  "cards.decompose": orchestration.decomposeCard,
  "proposals.list": orchestration.listProposals,
  "proposals.accept": orchestration.acceptProposal,
  "proposals.decline": orchestration.declineProposal,

  "models.list": models.listModels,
  "models.add": models.addModel,
  "models.update": models.updateModel,
  "models.remove": models.removeModel,
  "models.test": models.testModel,
} as const;
