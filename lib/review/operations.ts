import { approveCard } from "./approve";
import { moveCards } from "./bulk/move-cards";
import { pauseGoal, takeOverCard } from "./checks/controls";
import { overrideChecks } from "./checks/override";
import { setChecks } from "./checks/set-checks";
import { decideMany } from "./decide-many";
import { addGate, listGates, removeGate, updateGate } from "./gates/manage";
import { completeCard, requestReview } from "./hand-in";
import { listLandings } from "./landing/answer";
import { landCard } from "./landing/queue";
import { revertCard } from "./landing/revert";
import { reviewQueue } from "./queue";
import { rejectCard, reopenReview, requestChanges } from "./send-back";

export const OPERATIONS = {
  "cards.complete": completeCard,
  "cards.requestReview": requestReview,
  "cards.approve": approveCard,
  "cards.requestChanges": requestChanges,
  "cards.reopenReview": reopenReview,
  "cards.reject": rejectCard,
  "cards.land": landCard,
  "cards.landings": listLandings,
  "cards.revert": revertCard,
  "review.queue": reviewQueue,
  "review.decide": decideMany,

  "cards.move": moveCards,

  "cards.setChecks": setChecks,
  "cards.pauseGoal": pauseGoal,
  "cards.takeOver": takeOverCard,
  "cards.override": overrideChecks,

  "gates.list": listGates,
  "gates.add": addGate,
  "gates.update": updateGate,
  "gates.remove": removeGate,
} as const;
