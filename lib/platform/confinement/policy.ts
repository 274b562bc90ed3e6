import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join, sep } from "node:path";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import { hideCredentialsIn, hideMachineCredentials } from "./credentials";
import { entriesOf, holds, type Placed, pathIn, place, type Rule, realPathOf } from "./rules";

/** A link may lead from one of these into a project or an agent's own folder. What is there is read-only, not hidden. */
const SHARED = ["scripts", "plugins", "skills"];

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

  isHidden(path: string): boolean {
    const real = realPathOf(path);
    return this.hidden().some((folder) => holds(folder.path, real));
  }

  /** `env` is the worker's. */
  rulesFor(level: "standard" | "strict", { own, wanted, guarded }: Reach, env: Environment, asRoot: boolean): Placed[] {
    const hidden = this.hidden();
    const fixed = [this.install, ...guarded, ...this.linked(true)].flatMap((path) => place(path, "read"));
    const asked = level === "strict" ? placeAll(wanted).filter((rule) => !isIn([...hidden, ...fixed], rule)) : [];
    const writable = asked.filter(({ access }) => access === "write");
    const credentials = level === "strict" ? credentialsOf(env, asRoot, writable) : [];
    const isWanted = (rule: Placed): boolean =>
      rule.access === "read" ? !isIn(hidden, rule) && !isIn(writable, rule) : true;
    return [
      { path: "/", access: level === "strict" ? "read" : "write", isFolder: true },
      ...credentials.filter((rule) => isWanted(rule) && !asked.some(({ path }) => path === rule.path)),
      ...asked.filter(isWanted),
      ...hidden,
      ...fixed.filter((rule) => rule.path === this.install || !isIn(hidden, rule)),
      ...place(this.home.bin, "read"),
      ...placeAll(own),
    ];
  }

  /** For Muster's own git, which lands work in these folders even if they are Muster's. */
  rulesForRepository(folders: string[]): Placed[] {
    const open = folders.flatMap((path) => place(path, "write"));
    const closed = [...this.hidden(), ...[this.install, ...this.linked(true)].flatMap((path) => place(path, "read"))];
    const isInTheWay = (rule: Placed): boolean => open.some(({ path }) => holds(path, rule.path));
    return [{ path: "/", access: "write", isFolder: true }, ...closed.filter((rule) => !isInTheWay(rule)), ...open];
  }

  /** A data folder in the usual place may be that of another Muster on this host. */
  private hidden(): Placed[] {
    const { home, env } = this;
    const folders = new Set([
      home.root,
      ...this.linked(false),
      ...home.workFolders,
      ...(env.HOME ? [join(env.HOME, ".muster")] : []),
    ]);
    return [...folders].flatMap((path) => place(path, "hidden"));
  }

  /** The parts of the data folder that are links to other places: those that a person may share, or the others. */
  private linked(areShared: boolean): string[] {
    const links = entriesOf(this.home.root).filter((entry) => entry.isSymbolicLink());
    return links.flatMap(({ name }) => (SHARED.includes(name) === areShared ? this.home.path(name) : []));
  }
}

function placeAll(rules: Rule[]): Placed[] {
  return rules.flatMap(({ path, access }) => place(path, access));
}

function isIn(folders: Placed[], { path }: Placed): boolean {
  return folders.some((folder) => holds(folder.path, path));
}

function credentialsOf({ HOME, PATH = "" }: Environment, asRoot: boolean, writable: Placed[]): Placed[] {
  const others = asRoot ? entriesOf("/home").map(({ name }) => pathIn("/home", name)) : [];
  const homes = [...new Set([HOME ?? [], homeInPasswd(), others].flat())].flatMap((home) => place(home, "hidden"));
  const inHomes = homes.flatMap(({ path, alias = path }) =>
    // A workspace may hold a whole home, whose credentials stay hidden all the same.
    hideCredentialsIn(path, alias, PATH).filter((rule) => rule.path !== path || !isIn(writable, rule)),
  );
  return [...hideMachineCredentials(asRoot), ...inHomes];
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
