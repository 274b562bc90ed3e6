const OPENING = /\{\s*["}]/g;
const STRINGS_AND_BRACES = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/gs;

/** The outermost JSON objects in a reply, in order, whatever fences, reasoning or prose surround them. */
export function jsonObjectsIn(reply: string): unknown[] {
  const text = reply.replace(/^\s*<think>.*?<\/think>/s, "");
  const found: unknown[] = [];
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    // A part of an object that was cut off must not pass for the answer.
    if (end === null) break;
    found.push(...parsed(text.slice(match.index, end)));
    opening.lastIndex = end;
  }
  return found;
}

function endOfObject(text: string, start: number): number | null {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(STRINGS_AND_BRACES)) {
    if (token === "{") depth += 1;
    if (token === "}") depth -= 1;
    if (depth === 0) return start + index + 1;
  }
  return null;
}

function parsed(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}
