import { existsSync, lstatSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join, sep } from "node:path";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import { isWithin } from "@/lib/platform/system/paths";
import { hideCredentials, inside } from "./credentials";
import { type Access, type Rule, realPathOf } from "./rules";

/** What a run's processes work with. */
export interface Reach {
  /** Folders of Muster's that are this run's to use. No other path opens anything of Muster's. */
  own: Rule[];
  /** Paths that a card, a lane or an agent needs. */
  wanted: Rule[];
  /** The repository that the card only has a checkout of. */
  guarded: string[];
}

/** What no worker may touch on a host. */
export class Bounds {
  readonly install: string;

  constructor(
    private readonly home: Home,
    private readonly env: Environment,
    cliPath: string,
  ) {
    this.install = installOf(realPathOf(cliPath));
  }

  /** A data folder in the usual place may be that of another Muster on this host. */
  get hidden(): string[] {
    const { home, env } = this;
    const linked = inside(home.root).filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
    return [home.root, ...linked, ...home.workFolders, ...(env.HOME ? [join(env.HOME, ".muster")] : [])];
  }

  isHidden(path: string): boolean {
    const real = realPathOf(path);
    return this.hidden.some((folder) => isWithin(realPathOf(folder), real));
  }

  /** `env` is the worker's. */
  rulesFor(level: "standard" | "strict", { own, wanted, guarded }: Reach, env: Environment, asRoot: boolean): Rule[] {
    const all = (paths: string[], access: Access): Rule[] => paths.map((path) => ({ path, access }));
    const hidden = this.hidden.map(realPathOf);
    const fixed = [this.install, ...guarded].map(realPathOf);
    const isIn = (folders: string[], path: string): boolean => folders.some((one) => isWithin(one, realPathOf(path)));
    const asked = wanted.filter(({ path }) => !isIn(hidden, path) && !isIn(fixed, path));
    const isAskedFor = (path: string): boolean =>
      asked.some((rule) => rule.access === "write" && isWithin(realPathOf(rule.path), realPathOf(path)));
    const credentials = level === "strict" ? hideCredentials(homesOf(env, asRoot), env.PATH ?? "") : [];
    const homes = new Set(homesOf(env, asRoot));
    return [
      { path: "/", access: level === "strict" ? "read" : "write" },
      ...credentials.filter(({ path, access }) => {
        const real = realPathOf(path);
        if (access === "read") return !isIn(hidden, path) && !isAskedFor(path);
        // A workspace may be a whole home, whose credentials stay hidden all the same.
        return !asked.some((rule) => realPathOf(rule.path) === real) && !(homes.has(path) && isAskedFor(path));
      }),
      ...asked.filter(({ path, access }) => level === "strict" && (access === "write" || !isAskedFor(path))),
      ...all(hidden, "hidden"),
      ...all([this.install, ...guarded.filter((path) => !isIn(hidden, path)), this.home.bin], "read"),
      ...own,
    ];
  }
}

function homesOf({ HOME }: Environment, asRoot: boolean): string[] {
  return [...new Set([HOME ?? [], homeInPasswd(), asRoot ? inside("/home") : []].flat())];
}

/** SSH goes by this home, whatever HOME says. */
function homeInPasswd(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    return [];
  }
}

/** Muster's package, and also the packages around it if its own dependencies lie among those. */
function installOf(cliPath: string): string {
  let root = dirname(cliPath);
  while (!existsSync(join(root, "package.json")) && root !== dirname(root)) root = dirname(root);
  if (root === dirname(root)) return dirname(cliPath);
  const [outermost, ...rest] = root.split(`${sep}node_modules${sep}`);
  const isHoisted = rest.length > 0 && !existsSync(join(root, "node_modules", "better-sqlite3"));
  return isHoisted ? join(outermost ?? root, "node_modules") : root;
}
