const GRAPHEMES = new Intl.Segmenter();

/**
 * Cuts text into pieces that each measure at most `limit` and that join up to the whole. A cut falls after a line
 * or a word where it can, and never inside a character. Measuring before escaping keeps every escape whole.
 */
export function splitText(text: string, limit: number, measure = (piece: string): number => piece.length): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + limit + 2);
    const end = measure(window) <= limit ? window.length : cutIn(window, limit, measure);
    parts.push(window.slice(0, end));
    start += end;
  }
  // Both services refuse a message of nothing but white space.
  return parts.filter((part) => part.trim() !== "");
}

function cutIn(window: string, limit: number, measure: (piece: string) => number): number {
  let end = 0;
  let size = 0;
  for (const character of window) {
    size += measure(character);
    if (size > limit) break;
    end += character.length;
  }
  for (const gap of ["\n", " "]) {
    const after = window.lastIndexOf(gap, end - 1) + 1;
    if (after > end / 2) return after;
  }
  return GRAPHEMES.segment(window).containing(end)?.index || end;
}
