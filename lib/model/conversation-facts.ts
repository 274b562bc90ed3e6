// What a message to a conversation is about, for its `seen`. The pages and the terminal share it.
import type { Repeater } from "./conversations";
import type { Seen } from "./seen";
import type { ConversationView } from "./views/conversations";

type Shown = Pick<ConversationView, Repeater | "turn_id" | "question">;

const SUBJECTS = new Map<string, Repeater>([
  ["goal", "goal"],
  ["subgoal", "goal"],
  ["gate", "goal"],
  ["heartbeat", "heartbeat"],
  ["hb", "heartbeat"],
  ["loop", "loop"],
  ["proactive", "loop"],
]);

/** Only what tells one goal or timer from the next: its turns and ticks go on, and refuse nothing. */
export function identityOf(shown: Pick<Shown, Repeater>, name: Repeater): Seen {
  if (name !== "goal") return { [name]: shown[name] && { id: shown[name].id ?? null, prompt: shown[name].prompt } };
  const { goal } = shown;
  return { goal: goal && { id: goal.id ?? null, title: goal.title, gates: goal.gates, contract: goal.contract } };
}

export function meantBy(text: string, shown: Shown): Seen {
  const [, command, rest = ""] = /^\/([a-z]+)[.,:;!?]*(\s.*)?$/s.exec(text.trim().toLowerCase()) ?? [];
  // A follow-up that answers nothing may cross a reply.
  if (!command) return shown.question ? { question: shown.question } : {};
  const subject = SUBJECTS.get(command === "stop" ? (/\b(loop|heartbeat)\b/.exec(rest)?.[1] ?? "") : command);
  if (subject) return identityOf(shown, subject);
  return command === "stop" ? { turn_id: shown.turn_id } : {};
}
