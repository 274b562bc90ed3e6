/** Line breaks of every kind, control codes, and the marks that turn the direction of what follows. */
const UNPRINTABLE = /[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu;
/** What Markdown, Obsidian or its Kanban plugin would act on. `::` is a field to Dataview. */
const ACTIVE = /[\\`*_[\]<>#^!@{}%$=~|&]|(?<=:):/g;

export function oneLine(text: string): string {
  return Buffer.from(text).toString().replace(UNPRINTABLE, " ").trim();
}

/** Text that shows as it was typed, on one line, and means nothing. */
export function literal(text: string): string {
  return oneLine(text).replace(ACTIVE, "\\$&");
}

export function link(text: string, target: string): string {
  const safe = target.replace(/[\s()<>\\^]/g, (character) =>
    "()".includes(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
  return `[${literal(text)}](${safe})`;
}

/** Obsidian's plugins run some code blocks and fetch embeds, so a long text is shown and never rendered. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

/** The key in the front matter of every file that Muster writes. */
export const OWN_KEY = "muster-board";
export const NOTICE = "Muster's board owns the truth. Edits to this file are overwritten.";
