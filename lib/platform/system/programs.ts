import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import type { Environment } from "./environment";

/** Every executable of that name on the PATH, the one that a shell would run first. */
export function findPrograms(name: string, env: Environment): string[] {
  const folders = new Set((env.PATH ?? "").split(delimiter).filter(isAbsolute));
  return [...folders].map((folder) => join(folder, name)).filter(isExecutable);
}

/** What a shell in `cwd` would run for a name or a path. */
export function findProgram(program: string, env: Environment, cwd = "."): string | undefined {
  const folders = program.includes("/") ? [""] : (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(cwd, folder, program)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
