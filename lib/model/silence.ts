const MARKER = /^(\[SILENT\]|SILENT|NO[_ ]REPLY)$/i;

/** Whether a reply asks not to be delivered. A marker counts on the first or last line, and never in a sentence. */
export function isSilent(reply: string): boolean {
  const text = reply.trim();
  const lines = text.split("\n");
  const ends = [lines[0] ?? "", lines.at(-1) ?? ""];
  return text === "" || /^\[SILENT\]/i.test(text) || ends.some((line) => MARKER.test(line.trim()));
}
