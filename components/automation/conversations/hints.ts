import { SLASH_COMMANDS } from "@/lib/model/conversations";

/** The commands that what has been typed could be. */
export function hintsFor(text: string): typeof SLASH_COMMANDS {
  const [, name, space] = /^(\/[a-z]*)( |$)/.exec(text) ?? [];
  if (!name) return [];
  return SLASH_COMMANDS.filter(({ usage }) => `${usage} `.startsWith(name + space));
}

/** The words of a usage up to the first that the person must choose. */
export function completionOf(usage: string): string {
  return /^(\/?[a-z]+ )+/.exec(`${usage} `)?.[0] ?? usage;
}
