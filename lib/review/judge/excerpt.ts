/** Room for the note that says how much was left out. */
const NOTE_ROOM = 40;

/** Fits a text into `room` characters. `head` is the share of them that comes from its start, the rest from its end. */
export function excerpt(text: string, room: number, head = 1): string {
  if (text.length <= room) return text;
  const kept = Math.max(0, room - NOTE_ROOM);
  const first = Math.round(kept * head);
  const start = text.slice(0, first).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(text.length - (kept - first)).replace(/^[\udc00-\udfff]/, "");
  return `${start}\n[${text.length - start.length - end.length} characters left out]\n${end}`;
}

/** Fits texts into `room` together. Short ones stay whole and long ones share the rest, so none crowds out another. */
export function excerpts(texts: string[], room: number, head = 1): string[] {
  let left = room;
  let share = room;
  const lengths = texts.map((text) => text.length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(left / (lengths.length - index));
    if (length > share) break;
    left -= length;
  }
  return texts.map((text) => excerpt(text, share, head));
}
