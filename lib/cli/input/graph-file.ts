import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { messageOf } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { Io } from "../io";
import { usageError } from "../options";
import { workspace } from "./workspace";

export type GraphCards = Input<"cards.createGraph">["cards"];
type Fields = Record<string, unknown>;

/** The flags of `create` that are not named as the fields that they fill. */
const FIELD_OF_FLAG = new Map(
  Object.entries({
    parent: "parents",
    host_label: "host_labels",
    watcher: "watchers",
    skill: "skills",
    gate: "gates",
    probe: "probes",
    criterion: "criteria",
    reason: "block_reason",
    clearer: "block_clearer",
    max_runtime: "max_runtime_seconds",
  }),
);
const LISTS = ["parents", "related", "host_labels", "watchers", "skills", "gates", "probes", "criteria"];
const CLAUSES = ["outcome", "verification", "constraints", "boundaries", "stop_when", "criteria"];
/** A card that has one of these has chosen where it works. */
const PLACES = ["workspace_kind", "workspace_path", "repo", "reference"];
/** Only at the margin, since an indented fence is part of a card's text. */
const FENCE = /^(`{3,}|~{3,})[ \t]*(\w*)[^\n]*\n(.*?)(^\1[`~]*[ \t]*$|(?!.))/gms;

/** Finds the list of cards, and gives their fields the operation's names. What is in them is the operation's to check. */
export async function parseGraph(io: Io, text: string, source: string): Promise<{ cards: GraphCards; repo?: string }> {
  const value = await parseDocument(unfence(text, source), source);
  const {
    cards,
    repo,
    workspace: place,
    ...rest
  } = (Array.isArray(value) ? { cards: value } : (value ?? {})) as Fields;
  if (!Array.isArray(cards)) {
    if (/^\s*\/[/*]/m.test(text)) throw usageError(`${source} has a comment that starts with /. Start it with #.`);
    throw usageError(`${source} must hold a list of cards, or an object with one under "cards".`);
  }
  const [stray] = Object.keys(rest);
  if (stray !== undefined) {
    const advice = stray === "board" ? "Give it as --board" : 'Settings go on each card, except "repo" and "workspace"';
    throw usageError(`${source} has "${stray}" beside "cards". ${advice}.`);
  }
  if (repo && place) throw usageError(`${source} has both "repo" and "workspace" beside "cards". Keep one.`);
  const shared = place === undefined ? {} : placeOf(io, place, source);
  const read = cards.map((card: unknown, index) => {
    if (!isFields(card)) return card;
    const fields = fieldsOf(io, card, `Card "${card.key ?? `#${index + 1}`}"`);
    return PLACES.some((name) => fields[name]) ? fields : { ...fields, ...shared };
  });
  return { cards: read as GraphCards, repo: repo as string | undefined };
}

/** The graph in a Markdown text, such as a model's answer. Its lines keep their numbers. */
function unfence(whole: string, source: string): string {
  const text = whole.replace(/\r\n?/g, "\n");
  const fences = [...text.matchAll(FENCE)];
  if (fences.length === 0) return whole;
  const tagged = fences.filter(([, , language = ""]) => /^(?:ya?ml|jsonc?)$/i.test(language));
  const [fence, ...others] = tagged.length > 0 ? tagged : fences.filter(([, , language]) => language === "");
  if (!fence) throw usageError(`${source} is Markdown, and none of its code blocks is JSON or YAML.`);
  const lineOf = ({ index }: RegExpExecArray): number => text.slice(0, index).split("\n").length;
  if (others[0]) {
    const lines = `${lineOf(fence)} and ${lineOf(others[0])}`;
    throw usageError(`${source} has code blocks at lines ${lines}, and either could be the graph. Keep one.`);
  }
  if (!fence[4])
    throw usageError(`${source} never closes the code block at line ${lineOf(fence)}, so it may be cut off.`);
  return "\n".repeat(lineOf(fence)) + fence[3];
}

async function parseDocument(text: string, source: string): Promise<unknown> {
  // JSON is YAML too, and this parser, unlike JSON's own, refuses a field that is given twice.
  const { parseYaml } = await import("@/lib/platform/system/yaml");
  try {
    const value = parseYaml(text, { merge: true, maxAliasCount: LIMITS.batchCards });
    // An alias can make a value contain itself, which could not be sent.
    return JSON.parse(JSON.stringify(value));
  } catch (error) {
    throw usageError(`${source} is neither JSON nor YAML: ${firstLine(messageOf(error)).replace(/:$/, ".")}`);
  }
}

function fieldsOf(io: Io, card: Fields, subject: string): Fields {
  const [fields, keys] = [new Map<string, unknown>(), new Map<string, string>()];
  for (const [key, given] of Object.entries(card)) {
    for (const [name, value] of Object.entries(translate(io, key.replaceAll("-", "_"), given, subject))) {
      if (value === undefined) continue;
      if (keys.has(name)) throw usageError(`${subject} has both "${keys.get(name)}" and "${key}". Keep one.`);
      keys.set(name, key);
      fields.set(name, LISTS.includes(name) && typeof value === "string" ? [value] : value);
    }
  }
  const clauses = [...fields].filter(([name]) => CLAUSES.includes(name));
  const [[first] = []] = clauses;
  if (first && fields.has("goal"))
    throw usageError(`${subject} has "${keys.get(first)}" beside "goal". Move it inside.`);
  const others = Object.fromEntries([...fields].filter(([name]) => !CLAUSES.includes(name)));
  return first ? { ...others, goal: Object.fromEntries(clauses) } : others;
}

/** The fields that a key fills, as the flag of that name does. */
function translate(io: Io, key: string, value: unknown, subject: string): Fields {
  if (key === "workspace") return placeOf(io, value, subject);
  if (key === "repo" && value === "none") return { workspace_kind: "scratch" };
  if (key === "assignee" && value === "none") return { assignee: null };
  if (key === "goal" && typeof value === "boolean") return { goal_mode: value };
  if (key === "no_review" && typeof value === "boolean") return { review: value ? false : undefined };
  if (key === "body_file") throw usageError(`${subject} has "body_file", and a graph reads no other file. Use "body".`);
  if (key === "board") throw usageError(`${subject} has "board", and a graph is on one board. Give it as --board.`);
  return { [FIELD_OF_FLAG.get(key) ?? key]: value };
}

function placeOf(io: Io, value: unknown, subject: string): Fields {
  if (value === null) return {};
  try {
    return workspace(io, typeof value === "string" ? value : "");
  } catch (error) {
    if (!(error instanceof InvalidArgumentError)) throw error;
    throw usageError(`${subject} has the workspace ${JSON.stringify(value)}. ${error.message}`);
  }
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
