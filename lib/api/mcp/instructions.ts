import { can } from "@/lib/model/access";
import { guidanceFor } from "@/lib/model/guidance";
import type { SelfView } from "@/lib/model/views/people";

const NO_CARD =
  "This connection has no card of its own, so name a task_id. What follows about your own card applies only to " +
  "one that you have claimed.";

export function instructionsFor(self: SelfView): string | undefined {
  const facts = { tenant: self.tenant };
  const routes = can(self, "route");
  if (self.kind === "run") {
    // The guidance asks for a report, which a fenced token cannot give.
    if (!can(self, "report")) return undefined;
    return guidanceFor(can(self, "review") ? "reviewer" : routes ? "orchestrator" : "worker", facts);
  }
  if (!routes && !can(self, "review")) return undefined;
  return `${NO_CARD}\n\n${guidanceFor(routes ? "orchestrator" : "reviewer", facts)}`;
}
