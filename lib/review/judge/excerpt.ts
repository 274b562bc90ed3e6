import { clip } from "@/lib/model/format";

/** Fits a text into `room` characters. `head` is the share of them that comes from its start, the rest from its end. */
export function excerpt(text: string, room: number, head = 1): string {
  return clip(text, room, { head, mark: (leftOut) => `\n[${leftOut} characters left out]\n` });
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
