import { split } from "shlex";
import { usageError } from "./options";

const CURLY = [/^[“”„«]((?:[^“”»])*)[”“»"]/u, /^[‘‚](.*?)[’‘'](?=\s|$)/su];
const STRAIGHT = /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.)/su;

/** Splits a line as a shell would, and expands nothing. */
export function splitLine(line: string): string[] {
  try {
    return split(undoKeyboard(line));
  } catch {
    throw usageError("A quote is not closed, or the line ends in a backslash. Put double quotes around text with a '.");
  }
}

/** A phone curls quotes and makes a dash of two hyphens. Within quotes, and within a word, those are just text. */
function undoKeyboard(line: string): string {
  let plain = "";
  let before = " ";
  for (let at = 0; at < line.length; before = line.charAt(at - 1)) {
    const rest = line.slice(at);
    const [taken, meant] = readPiece(rest, before);
    plain += meant;
    at += taken.length;
  }
  return plain;
}

function readPiece(rest: string, before: string): [taken: string, meant: string] {
  const straight = STRAIGHT.exec(rest)?.[0];
  if (straight) return [straight, straight];
  if (/\s/.test(before) && /^[—–][a-z]/.test(rest)) return [rest.charAt(0), "--"];
  if (/[\s=]/.test(before) && /^[“”„«‘‚]/.test(rest)) {
    const [taken, inner = ""] = CURLY.map((pattern) => pattern.exec(rest)).find(Boolean) ?? [];
    // With no end to it, it is left open for the splitter to refuse.
    return taken ? [taken, `'${inner.replaceAll("'", "'\\''")}'`] : [rest, '"'];
  }
  const next = rest.charAt(0);
  return [next, next === "\u00a0" ? " " : next];
}
