// A gate is given as one text, which is either a name or a shell line. A wrong name must never pass for a line.
import { closest, distance } from "fastest-levenshtein";
import { boardJson, eventJson } from "@/lib/model/json-columns";
import { configOf } from "@/lib/model/lanes";
import type { Context } from "@/lib/platform/context";
import { findPrograms } from "@/lib/platform/system/programs";

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.@:-]{0,63}$/u;
/** No list of names is longer, so a longer text is a shell line. */
const MAX_CHARACTERS = 300;

/** Commands that are whole as one word, and may be installed only in a checkout or on another host. */
const CHECKERS = new Set(
  `true false make just ninja ctest mvn gradle pytest tox nox mypy pyright flake8 ruff tsc eslint jest vitest mocha rake
  rspec rubocop phpunit`.split(/\s+/),
);

export interface GateProblem {
  text: string;
  message: string;
  /** It was a gate's name. Any other word may be a program that only another host has. */
  removed?: boolean;
}

/** For a text that names no gate: why it is no shell line either. Null if it is one. */
export async function whyNoCommand(ctx: Context, written: string): Promise<Omit<GateProblem, "text"> | null> {
  const text = written.trim();
  const words = text.split(/[\s,]+/).filter(Boolean);
  const [first] = words;
  if (!first || text.length > MAX_CHARACTERS || !words.every((word) => NAME.test(word))) return null;
  const advice = `\`muster gates\` lists the named ones. To run a program of that name, write "command ${text}".`;
  if (words.length === 1 && (await wasRemoved(ctx, first.toLowerCase())))
    return { message: `The gate "${first}" has been removed. ${advice}`, removed: true };
  // With no argument, `test` always fails.
  if (text !== "test" && (await isProgram(ctx, first))) return null;
  const names = await gateNames(ctx);
  if (words.length > 1 && words.every((word) => names.includes(word.toLowerCase())))
    return { message: `"${text}" names several gates. Give each as a gate of its own.` };
  const hint = suggest(text, names);
  const isName = words.length === 1 || names.includes(words.join("-").toLowerCase());
  return isName ? { message: `No gate is named "${text}".${hint} ${advice}` } : null;
}

/** A sentence that starts with a space, or nothing. */
export async function suggestGate(ctx: Context, text: string): Promise<string> {
  return text.length > MAX_CHARACTERS ? "" : suggest(text.trim(), await gateNames(ctx));
}

function suggest(text: string, names: string[]): string {
  if (names.length === 0) return "";
  const typed = text.toLowerCase();
  const nearest = closest(typed, names);
  const isNear = distance(typed, nearest) <= Math.max(2, nearest.length / 3);
  const meant = isNear ? nearest : names.find((name) => name.includes(typed));
  return meant ? ` Did you mean "${meant}"?` : "";
}

async function gateNames({ db }: Context): Promise<string[]> {
  return (await db.gate.findMany({ select: { name: true } })).map(({ name }) => name);
}

async function wasRemoved({ db }: Context, name: string): Promise<boolean> {
  const removals = await db.direct.all("Event", { kind: "gate_removed" });
  return removals.some((event) => eventJson.payload.read(event)?.gate === name);
}

async function isProgram({ app, db }: Context, word: string): Promise<boolean> {
  if (CHECKERS.has(word) || findPrograms(word, app.env).length > 0) return true;
  const lanes = (await db.lane.findMany()).map((lane) => configOf(lane).env);
  const boards = (await db.board.findMany({ select: { env: true } })).map((board) => boardJson.env.read(board));
  return [...lanes, ...boards].some((env) => findPrograms(word, env).length > 0);
}
