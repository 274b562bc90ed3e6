// Reads "stop it", "Resume, please!" and the like, which must never be taken for the text of a new goal or loop.
import { firstLine } from "@/lib/model/format";
import { invalid } from "./command";

export type Control = "status" | "pause" | "resume" | "stop";

const SYNONYMS: Record<Control, string> = {
  status: "status|show|state|info|progress|list|how going|how doing|what status",
  pause: "pause|suspend|hold|hold on|hang on|wait|freeze",
  resume: "resume|unpause|unwait|continue|proceed|go on|go ahead|carry on|keep going",
  stop: "stop|clear|cancel|end|quit|abort|halt|kill|off|turn off|switch off|delete|remove|drop|forget|enough|never mind",
};

const POLITE = new Set(
  `please pls plz kindly thanks thank thx ty you can could would will just ok okay hey hi yes sorry now right again already
  it its this that thats the my me our is whats hows lets i id want like to actually`.split(/\s+/),
);
const NAMES = /^(goal|loop|looping|heartbeat)$/;
const BRIEFLY = /\bfor (now|a (bit|moment|minute|second|while))\b/;
/** "Will it stop?" asks about the goal, where "will you stop?" asks for something. */
const ENQUIRY = /\b(is|will|would|can|could) (it|this|that|the|my|our)\b/;

function wordsOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/\b(what|how)s\b/g, "$1")
    .replace(/[^\p{L}\p{N}]+/gu, " ");
}

/** The words that are left without case, punctuation and courtesy. */
export function gistOf(text: string): string {
  return wordsOf(text)
    .split(" ")
    .filter((word) => word !== "" && !POLITE.has(word))
    .join(" ");
}

function controlIn(text: string, pattern: (synonyms: string) => string): Control | undefined {
  const gist = gistOf(wordsOf(text).replace(BRIEFLY, ""))
    .split(" ")
    .filter((word) => !NAMES.test(word))
    .join(" ");
  return (Object.keys(SYNONYMS) as Control[]).find((control) => new RegExp(pattern(SYNONYMS[control])).test(gist));
}

/** Null unless the text says one of these, and nothing else. */
export function readControl(text: string): Control | null {
  if (/^\?*$/.test(text)) return "status";
  const control = controlIn(text, (synonyms) => `^(${synonyms})( (${synonyms}))*$`);
  if (control && ENQUIRY.test(wordsOf(text))) return "status";
  // Whoever stops something for now means to come back to it.
  return control === "stop" && BRIEFLY.test(wordsOf(text)) ? "pause" : (control ?? null);
}

/**
 * The text of a new goal or loop. No list of words can know every way to say "stop", so one that is not over is replaced
 * only when the command says `--replace`.
 */
export function newTextOf(name: "goal" | "loop", text: string, old: { status: string; words: string } | null): string {
  const [flag] = /^(--|[—–])replace(\s+|$)/i.exec(text) ?? [];
  if (flag) return text.slice(flag.length);
  if (!old || (old.status === "done" && !controlIn(text, (synonyms) => `^(${synonyms})\\b`))) return text;
  const [end, loss] = name === "goal" ? ["clear", "it and its gates"] : ["stop", "it"];
  throw invalid(
    `There is a ${name} already, "${firstLine(old.words, 80)}", and nothing was changed. Did you mean /${name} status, pause, resume or ${end}? ` +
      `To give up ${loss} for "${firstLine(text, 80)}", start with /${name} --replace.`,
  );
}
