import { join, relative } from "node:path";
import { memoryFolder, type Scope } from "@/lib/learning/memory";
import { findSkillFiles, locateSkill, skillKey } from "@/lib/learning/skills";
import { Refusal } from "@/lib/model/errors";
import type { NamedFolder } from "@/lib/model/views/patches";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Patch } from "@/lib/platform/db";
import type { Home } from "@/lib/platform/system/home";
import { type Place, realFolder } from "./files";

const FORMS = "skill:NAME, memory:NAME or config:FOLDER/PATH";
const NEW_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u;
/** As deep as skills are looked for. */
const SKILL_DEPTH = 5;

export function splitTarget(target: string): { kind: string; name: string } {
  const [kind = "", ...rest] = target.split(":");
  return { kind: kind.toLowerCase(), name: rest.join(":").trim() };
}

/** The server's files are no tenant's, so a tenant's token sees none. */
export async function foldersFor(ctx: Context, board: string): Promise<NamedFolder[]> {
  if (ctx.actor.tenant !== undefined && !ctx.actor.run) return [];
  return (await readSetting(ctx, "patch_folders")).filter(({ boards }) => boards?.includes(board) ?? true);
}

/** The file that a target means in this scope, under the one name that it is always shown by. */
export async function resolveTarget(ctx: Context, scope: Scope, given: string): Promise<Place> {
  const { home } = ctx.app;
  const { kind, name } = splitTarget(given);
  if (!["skill", "memory", "config"].includes(kind) || name === "")
    throw invalid(`A target is ${FORMS}, not "${given}".`);
  const parts = name.split("/");
  if (parts.some((part) => part === "" || part.startsWith(".") || /[\\"]/.test(part))) {
    throw invalid(
      `No part of "${name}" may be empty, start with a dot, or hold \\ or ": a target stays inside its folder.`,
    );
  }
  if (kind === "memory") {
    const note = name.replace(/\.md$/i, "");
    requireNewName(note);
    return { target: `memory:${note}`, root: home.path("memory"), path: join(memoryFolder(scope), `${note}.md`) };
  }
  if (kind === "skill") {
    const root = home.path("skills");
    const file = locateSkill(home, name);
    if (file) return { target: `skill:${skillKey(home, file)}`, root, path: relative(root, file.path) };
    parts.forEach(requireNewName);
    if (parts.length > SKILL_DEPTH || /\.md$/i.test(name)) throw invalid(`Name the skill, as in skill:${parts[0]}.`);
    requireApart(home, name);
    return { target: `skill:${name}`, root, path: `${name}/SKILL.md` };
  }
  const [folder = "", ...path] = parts;
  const root = await namedRoot(ctx, scope.board, folder);
  if (path.length === 0) throw invalid(`Name a file in the folder, as in config:${folder}/PATH.`);
  return { target: `config:${name}`, root, path: path.join("/") };
}

/** A patch's file, if its folder is still one that may be written. */
export async function placeOf(
  ctx: Context,
  { target, root, path, boardSlug }: Pick<Patch, keyof Place | "boardSlug">,
): Promise<Place> {
  const { kind, name } = splitTarget(target);
  // The data folder may have been moved since, and its own folders with it.
  if (kind !== "config") return { target, root: ctx.app.home.path(kind === "skill" ? "skills" : "memory"), path };
  const [folder = ""] = name.split("/");
  if ((await namedRoot(ctx, boardSlug, folder)) !== root) {
    throw new Refusal("conflict", `"${folder}" now names another folder than when this was proposed.`);
  }
  return { target, root, path };
}

async function namedRoot(ctx: Context, board: string, name: string): Promise<string> {
  const folder = (await foldersFor(ctx, board)).find((one) => one.name === name);
  if (!folder) {
    const message = `No folder named "${name}" is open to the board "${board}". An admin names one in Settings, or with \`muster patches folders add\`.`;
    throw new Refusal("not_found", message, { field: "target" });
  }
  if (realFolder(folder.path) !== folder.path) {
    throw new Refusal("conflict", `The folder "${name}" is gone, or has been replaced by a link.`);
  }
  return folder.path;
}

/** Skills are not looked for inside a skill, so the inner one would be lost. */
function requireApart(home: Home, name: string): void {
  for (const other of findSkillFiles(home).map((file) => skillKey(home, file))) {
    if (name.startsWith(`${other}/`)) throw invalid(`${name} lies inside the skill ${other}. Patch skill:${other}.`);
    if (other.startsWith(`${name}/`)) throw invalid(`${name} is a folder of skills, such as skill:${other}.`);
  }
}

function requireNewName(name: string): void {
  if (!NEW_NAME.test(name)) throw invalid(`"${name}" must be 1 to 64 letters, digits, - _ or ., with no spaces.`);
}

function invalid(message: string): Refusal {
  return new Refusal("invalid", message, { field: "target" });
}
