import { HOW_TO_PROPOSE } from "@/lib/model/doc-watch";
import type { GoalState } from "@/lib/model/views/conversations";
import type { Message } from "@/lib/platform/db";
import { isLesson } from "./commands/learn";
import { quoted } from "./history";
import type { Chat } from "./store";

const HEARTBEAT = `This is a heartbeat, sent by a timer and not by the person. Do what it asks, and no more: do not invent work. If there is nothing worth saying, reply with [SILENT] and nothing else.`;

const LOOP = `This is one tick of a loop, sent by a timer. Do what it asks once, and say what you found; do not wait or repeat it yourself. When the loop has served its purpose, end your reply with LOOP_COMPLETE on a line of its own.`;

const NOTICE = `This notice woke you. Act on it only if the conversation calls for that. If there is nothing worth saying, reply with [SILENT] and nothing else.`;

const LESSON = `The person asks you to learn something for later work. Find out what they point to, keep only what will hold beyond this conversation, and end your turn in a proposal. ${HOW_TO_PROPOSE} If there is nothing worth keeping, say so and propose nothing.`;

const NOTICE_CHARACTERS = 16_000;

/** What the agent is told for this message. */
export function wordsFor(chat: Chat, message: Message): string {
  const { kind, text } = message;
  if (kind === "heartbeat") return `${HEARTBEAT}\n\n${text}`;
  if (kind === "person" && isLesson(text)) return `${LESSON}\n\n${text.replace(/^\S+\s+/, "")}`;
  if (kind === "loop") return `${LOOP}\n\n${text}`;
  if (kind === "notice") return `${NOTICE}\n\n${quoted(message, NOTICE_CHARACTERS)}`;
  // The contract is repeated in every turn, since criteria and gates can be added along the way.
  return kind === "goal" && chat.goal ? `${text}\n\n${describeContract(chat.goal)}` : text;
}

export function describeContract({ title, contract, gates }: GoalState): string {
  const clauses = [
    ["Goal", title],
    ["Outcome", contract.outcome],
    ["Verification", contract.verification],
    ["Constraints", contract.constraints],
    ["Boundaries", contract.boundaries],
    ["Stop when", contract.stop_when],
    ...contract.criteria.map((criterion, index) => [`Criterion ${index + 1}`, criterion]),
    ...gates.map((gate, index) => [`Gate ${index + 1}`, gate.name ?? gate.command]),
  ];
  return clauses.flatMap(([label, text]) => (text ? `${label}: ${text}` : [])).join("\n");
}
