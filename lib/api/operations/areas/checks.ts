import * as checks from "@/lib/review/checks";
import * as gates from "@/lib/review/gates";

export const CHECK_OPERATIONS = {
  "gates.list": gates.listGates,
  "gates.add": gates.addGate,
  "gates.update": gates.updateGate,
  "gates.remove": gates.removeGate,
  "cards.setChecks": checks.setChecks,
  "cards.pauseGoal": checks.pauseGoal,
  "cards.takeOver": checks.takeOverCard,
  "cards.override": checks.overrideChecks,
} as const;
