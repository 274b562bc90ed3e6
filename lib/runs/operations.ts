import { editCard } from "./amend";
import { blockCard } from "./block";
import { grantMore } from "./breakers/grant";
import { showUsage } from "./breakers/usage";
import { claimCard } from "./claim";
import { cardContext } from "./context";
import { heartbeatCard } from "./heartbeat";
import { addLane, removeLane, updateLane } from "./lanes/manage";
import { listCardRuns, listRuns } from "./list";
import { readRunLog } from "./log";
import { answerAsk, listAsks } from "./permissions/asks";
import { answerRunAsk, listRunAsks } from "./permissions/errand-asks";
import { collectNotices } from "./steering/collect";

export const OPERATIONS = {
  "cards.context": cardContext,
  "cards.runs": listCardRuns,
  "cards.edit": editCard,
  "cards.claim": claimCard,
  "cards.heartbeat": heartbeatCard,
  "cards.block": blockCard,
  "runs.list": listRuns,
  "runs.log": readRunLog,

  "cards.grant": grantMore,
  "cards.usage": showUsage,

  "lanes.add": addLane,
  "lanes.update": updateLane,
  "lanes.remove": removeLane,

  "asks.list": listAsks,
  "asks.answer": answerAsk,
  "runs.asks": listRunAsks,
  "runs.answer": answerRunAsk,

  "me.notices": collectNotices,
} as const;
