import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { memoryNames, scopeFields, scopeOf } from "@/lib/learning/memory";
import { findSkillFiles, skillKey } from "@/lib/learning/skills";
import * as field from "@/lib/model/fields";
import { read } from "@/lib/platform/context";
import { sha256 } from "@/lib/platform/system/random";
import { readPlace } from "./files";
import { foldersFor, resolveTarget } from "./targets";
import { textOf } from "./text";

const ENTRIES_PER_FOLDER = 500;

export const targetField = field.label.describe("skill:NAME, memory:NAME or config:FOLDER/PATH");

export const listTargets = read({
  summary: "List what a patch can be proposed to",
  route: "GET /boards/{board}/patch-targets",
  access: ["comment"],
  input: scopeFields,
  output: z.object({
    targets: z.array(z.string()),
    new: z.array(z.string()).describe("How to name a file that does not exist yet"),
    truncated: z.boolean().describe("A folder has more files than are listed"),
  }),
  async run(ctx, input) {
    const { home } = ctx.app;
    const scope = await scopeOf(ctx, input);
    const folders = (await foldersFor(ctx, scope.board)).map(({ name, path }) => ({ name, ...filesIn(path) }));
    return {
      targets: [
        ...findSkillFiles(home).map((file) => `skill:${skillKey(home, file)}`),
        ...memoryNames(home, scope).map((name) => `memory:${name}`),
        ...folders.flatMap(({ name, files }) => files.map((file) => `config:${name}/${file}`)),
      ],
      new: ["skill:NAME", "memory:NAME", ...folders.map(({ name }) => `config:${name}/PATH`)],
      truncated: folders.some(({ truncated }) => truncated),
    };
  },
});

export const readTarget = read({
  summary: "Read the current text of a skill, a memory or a config file",
  route: "GET /boards/{board}/patch-targets/text",
  access: ["comment"],
  input: scopeFields.extend({ target: targetField }),
  output: z.object({
    target: z.string(),
    text: z.string().nullable().describe("Null if there is no such file yet"),
    base: z.string().nullable().describe("Give it back with a proposal, which is then refused if the file has changed"),
  }),
  async run(ctx, { target, ...input }) {
    const place = await resolveTarget(ctx, await scopeOf(ctx, input), target);
    const bytes = readPlace(place);
    const text = textOf(bytes, place.target);
    return { target: place.target, text: text && ctx.app.redactor.text(text), base: bytes && sha256(bytes) };
  },
});

/** The shallowest first. Links and hidden files are no targets. */
function filesIn(root: string): { files: string[]; truncated: boolean } {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of entriesIn(join(root, folder))) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (files.length + folders.length > ENTRIES_PER_FOLDER) return { files, truncated: true };
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isFile()) files.push(join(folder, entry.name));
    }
  }
  return { files, truncated: false };
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
