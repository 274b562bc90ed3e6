import type { Output } from "@/lib/api/operations/types";
import { WAKE_TIME_HELP, wakeTimeFrom } from "../../input/wake-time";
import { plain, several } from "../../plain";

/** A plain new verb on a card needs one line here. */
export const moveVerbs = several([
  plain("move <ids...>", "cards.move", formatMoved, {
    fields: {
      wake_at: {
        flag: "--at <time>",
        help: WAKE_TIME_HELP,
        parse: String,
        read: (text, session) => wakeTimeFrom(String(text), session),
      },
    },
  }),
  plain("reopen <id> <reason...>", "cards.reopen", (card) => `Reopened ${card.id} (${card.status})`),
  plain("shelve <id>", "cards.shelve", (card) => `${card.id} is in triage`),
]);

function formatMoved(faces: Output<"cards.move">): string[] {
  return faces.map(({ id, status, assignee }) => `${id} is ${status}, ${assignee ? `with ${assignee}` : "unassigned"}`);
}
