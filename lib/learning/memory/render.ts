import { clip, plural } from "@/lib/model/format";
import type { Home } from "@/lib/platform/system/home";
import type { Scope } from "./scope";
import { MEMORY_CHARACTERS, memoryNames, readMemory, scopesReaching } from "./store";

const CONTEXT_CHARACTERS = 16_000;
const MOST_READ = 200;
const CUT_MARK = "…\n[Cut to fit. `muster memory show NAME` prints all of it.]";

/** The section of a worker's prompt, if there is anything to remember. */
export function renderMemory(home: Home, scope: Scope): string[] {
  const notes = scopesReaching(scope).flatMap((one) => memoryNames(home, one).map((name) => ({ scope: one, name })));
  const entries: string[] = [];
  const omitted = notes.slice(MOST_READ).map(({ name }) => name);
  let room = CONTEXT_CHARACTERS;
  for (const { scope: own, name } of notes.slice(0, MOST_READ)) {
    const text = readMemory(home, own, name)?.text;
    if (!text) continue;
    const entry = `### ${name}${own.tenant === null ? "" : " (this tenant's)"}\n\n${clip(text, MEMORY_CHARACTERS, { mark: CUT_MARK })}`;
    if (entry.length > room) omitted.push(name);
    else {
      entries.push(entry);
      room -= entry.length + 2;
    }
  }
  if (omitted.length > 0) {
    const names = clip(omitted.join(", "), 500);
    entries.push(`[${plural(omitted.length, "note")} left out: ${names}. \`muster memory show NAME\` prints one.]`);
  }
  return entries.length === 0 ? [] : [["## Memory", ...entries].join("\n\n")];
}
