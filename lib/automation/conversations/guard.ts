import { type Change, quoted } from "@/lib/model/seen";
import type { SeenGuard } from "@/lib/platform/context";
import { loadChat } from "./store";
import { toWholeView } from "./view";

type Named = { id?: number; title?: string; prompt?: string; text?: string } | null;

function sayRepeater({ field, saw, now }: Change): string {
  const [was, is] = [saw as Named, now as Named];
  if (!is) return `its ${field} has been cleared`;
  const words = is.title ?? is.prompt;
  if (was && was.id === is.id && (was.title ?? was.prompt) === words) return `its ${field} has been changed`;
  return `it has a new ${field}${words ? `, ${quoted(words)}` : ""}`;
}

export const conversationGuard: SeenGuard<{ conversation: string }> = {
  async look(ctx, { conversation }) {
    return { subject: "The conversation", facts: await toWholeView(ctx, await loadChat(ctx, conversation)) };
  },
  says: {
    goal: sayRepeater,
    heartbeat: sayRepeater,
    loop: sayRepeater,
    archived: ({ now }) => `it has been ${now ? "archived" : "restored"}`,
    turn_id: ({ saw, now }) =>
      saw === null ? "a turn has begun" : `that turn has ended${now === null ? "" : ", and another has begun"}`,
    question({ now }) {
      const asked = now as Named;
      return asked
        ? `the agent now asks ${asked.text ? `"${asked.text}"` : "another question"}`
        : "that question is no longer open";
    },
  },
};
