import { decodeText } from "@/lib/model/decode";
import { parseYaml } from "@/lib/platform/system/yaml";
import type { SkillFile } from "./find";

export interface Skill {
  /** As its front matter has it, or else its folder's. */
  name: string;
  description: string | null;
  frontMatter: Record<string, unknown>;
}

const OPENING = /^\s*---[ \t]*$/m;
const CLOSING = /^(---|\.\.\.)[ \t]*$/m;

/** Throws what is wrong with the file. One with no front matter is a skill all the same. */
export function readSkill(file: SkillFile): Skill {
  const frontMatter = frontMatterOf(decodeText(file.read(), "The file"));
  const text = (value: unknown): string | null => (typeof value === "string" && value.trim()) || null;
  return { name: text(frontMatter.name) ?? file.folder, description: text(frontMatter.description), frontMatter };
}

/** Whether an ASCII word is in a file, even one that cannot be decoded or parsed. */
export function mentions(file: SkillFile, word: string): boolean {
  try {
    return file.read().toString("latin1").replaceAll("\0", "").includes(word);
  } catch {
    return false;
  }
}

export function frontMatterOf(text: string): Record<string, unknown> {
  const opening = OPENING.exec(text);
  if (opening?.index !== 0) return {};
  const rest = text.slice(opening[0].length);
  const closing = CLOSING.exec(rest);
  if (!closing) throw new Error("Its front matter has no closing line of ---.");
  // Blank lines stand in for what came before, so that an error names the file's own line.
  const value = parseYaml(opening[0].replace(/[^\r\n]/g, "") + rest.slice(0, closing.index)) ?? {};
  if (typeof value !== "object" || Array.isArray(value)) throw new Error("Its front matter must be keys with values.");
  return { ...value };
}
