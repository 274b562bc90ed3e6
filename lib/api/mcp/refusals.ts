import { can } from "@/lib/model/access";
import type { ErrorCode, Refusal } from "@/lib/model/errors";
import type { SelfView } from "@/lib/model/views/people";

const INSTEAD: Record<ErrorCode, string> = {
  invalid: "Nothing was changed. Correct the arguments and call again.",
  unauthenticated: "This credential no longer works. Stop working on the card and end your turn.",
  forbidden: "Do not try another way round. Say what you need with kanban_comment.",
  not_found: "Use only ids and names that a tool gave you. kanban_show lists a card's parents and children.",
  conflict: "Nothing was changed. kanban_show tells where the card stands now.",
  too_large: "Nothing was changed. Send less, or hand the content off as a file.",
  rate_limited: "Wait a minute, then call again.",
  unavailable: "Call again shortly. If it keeps failing, say so in your last message.",
  internal: "Check with kanban_show whether it took effect before you call again.",
};

/** A refusal as the agent reads it: what was wrong, and what to do instead. */
export function explainRefusal({ code, message, details }: Refusal, self: SelfView): object {
  const mayBlock = code === "forbidden" && can(self, "report");
  const instead = INSTEAD[code] + (mayBlock ? " If you cannot go on without it, call kanban_block." : "");
  return { ok: false, error: message, code, cards: details.cards, instead };
}
