// Landlock cannot let a worker list or add to a folder that holds a hidden one, as a home does. Such a worker gets a
// stand-in: a folder of links to all that the real one holds. What it adds there moves into the real one afterwards.
import {
  linkSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { copyTree, errorCode, moveTree, namesIn, readIfPresent } from "@/lib/platform/system/files";
import { identify, isAlive, type ProcessIdentity } from "@/lib/platform/system/processes";
import { accessAt, entriesOf, holds, holdsLess, pathIn, type Rule } from "./rules";

interface Tenancy {
  /** It is taken for as long as one of these lives. */
  holders: ProcessIdentity[];
  /** The inodes of the files that were linked in, and so are not the worker's, by their paths. */
  linked: Record<string, number>;
  /** What its worker may not write, besides what the rules say. */
  guarded: string[];
}

/** A run whose processes will not die must not hold up every other. */
const LONGEST_WAIT_MS = 15_000;

/** The runs that are about to end with something for the real home. */
const leaving = new Set<Promise<void>>();

export class StandIn {
  private left: (() => void) | undefined;

  private constructor(
    readonly folder: string,
    private readonly originals: Record<string, string>,
    private readonly rules: Rule[],
    private readonly tenancy: Tenancy,
  ) {}

  /**
   * `originals` has the real folders by the variables that name them. Stand-ins are numbered and never removed, since
   * what a worker installs may hold the path by which it was reached.
   */
  static async take(parent: string, originals: Record<string, string>, rules: Rule[]): Promise<StandIn> {
    if (leaving.size > 0) await Promise.race([Promise.all(leaving), sleep(LONGEST_WAIT_MS, null, { ref: false })]);
    const vacant = (number: number): StandIn | null => {
      const folder = join(parent, String(number));
      const earlier = JSON.parse(readIfPresent(`${folder}.taken`) || "null") as Tenancy | null;
      if (earlier?.holders.some(isAlive)) return null;
      if (earlier) new StandIn(folder, originals, rules, earlier).release();
      return new StandIn(folder, originals, rules, { holders: [identify(process.pid)], linked: {}, guarded: [] });
    };
    // What a crash or a kept process has left goes home first, whichever stand-in is taken.
    for (const name of namesIn(parent)) if (/^\d+\.taken$/.test(name)) vacant(Number.parseInt(name, 10));
    for (let number = 1; ; number++) {
      mkdirSync(join(parent, String(number)), { recursive: true });
      const standIn = vacant(number);
      if (!standIn?.record("wx")) continue;
      for (const [copy, real] of standIn.pairs) standIn.mirror(copy, real, true);
      standIn.record("w");
      return standIn;
    }
  }

  get env(): Record<string, string> {
    return Object.fromEntries(Object.keys(this.originals).map((name) => [name, join(this.folder, name)]));
  }

  guard(folders: string[]): void {
    this.tenancy.guarded = [...new Set([...this.tenancy.guarded, ...folders])];
    this.record("w");
  }

  /** While its run may be ending, later runs wait for what it has added: one of them may be its card's child. */
  setLeaving(isLeaving: boolean): void {
    this.left?.();
    this.left = undefined;
    if (!isLeaving || this.pairs.every(([copy, real]) => this.isUntouched(copy, real))) return;
    const promise = new Promise<void>((resolve) => {
      this.left = () => {
        leaving.delete(promise);
        resolve();
      };
    });
    leaving.add(promise);
  }

  /** Processes that are `kept` would lose the right to what moves. So it is copied now, and moves once they have ended. */
  release(kept: ProcessIdentity[] = []): void {
    try {
      for (const [copy, real] of this.pairs) {
        this.carryBack(copy, real, kept.length > 0);
        if (kept.length === 0) this.mirror(copy, real, false);
      }
    } finally {
      this.setLeaving(false);
      this.tenancy.holders = kept.map(({ pid, birth }) => ({ pid, birth }));
      if (kept.length > 0) this.record("w");
      else rmSync(`${this.folder}.taken`, { force: true });
    }
  }

  private get pairs(): [copy: string, real: string][] {
    return Object.entries(this.originals).map(([name, real]) => [join(this.folder, name), real]);
  }

  private record(flag: "w" | "wx"): boolean {
    try {
      writeFileSync(`${this.folder}.taken`, JSON.stringify(this.tenancy), { flag });
      return true;
    } catch (error) {
      if (errorCode(error) === "EEXIST") return false;
      throw error;
    }
  }

  /** Most links are still there from the last run, which keeps a start quick. */
  private mirror(copy: string, real: string, isInUse: boolean): void {
    if (!look(copy)?.isDirectory()) {
      rmSync(copy, { force: true });
      mkdirSync(copy);
    }
    const present = new Map(entriesOf(copy).map((entry) => [entry.name, entry]));
    for (const entry of entriesOf(real)) {
      const [inCopy, inReal] = [pathIn(copy, entry.name), pathIn(real, entry.name)];
      const isOpen = accessAt(this.rules, inReal) === "write";
      const found = present.get(entry.name);
      present.delete(entry.name);
      if (isOpen && holdsLess(this.rules, inReal)) this.mirror(inCopy, inReal, isInUse);
      else if (isInUse && isOpen && entry.isFile()) {
        if (found?.isSymbolicLink()) unlinkSync(inCopy);
        if ((!found || found.isSymbolicLink()) && !this.link(inReal, inCopy)) symlinkSync(inReal, inCopy);
      } else if (!found) symlinkSync(inReal, inCopy);
    }
    for (const name of present.keys()) if (isLinkTo(join(copy, name), join(real, name))) unlinkSync(join(copy, name));
  }

  /** A file gets a hard link. Moving a symbolic one would not move the file, and git would write beside the real file. */
  private link(real: string, copy: string): boolean {
    try {
      linkSync(real, copy);
      this.tenancy.linked[copy] = lstatSync(copy).ino;
      return true;
    } catch {
      return false;
    }
  }

  private isAsGiven(copy: string, real: string): boolean {
    const found = look(copy);
    return found?.isFile() ? this.tenancy.linked[copy] === found.ino : isLinkTo(copy, real);
  }

  private isUntouched(copy: string, real: string): boolean {
    if (this.isAsGiven(copy, real)) return true;
    const isMirror = Boolean(look(copy)?.isDirectory() && look(real)?.isDirectory());
    return isMirror && entriesOf(copy).every(({ name }) => this.isUntouched(pathIn(copy, name), pathIn(real, name)));
  }

  private mayWrite(real: string): boolean {
    return accessAt(this.rules, real) === "write" && !this.tenancy.guarded.some((folder) => holds(folder, real));
  }

  /** No link is followed, and nothing is put where the worker could not have written. */
  private carryBack(copy: string, real: string, isInUse: boolean): void {
    const [made, there] = [look(copy), look(real)];
    if (!made || isLinkTo(copy, real)) return;
    const drop = (): void => (isInUse ? undefined : rmSync(copy, { recursive: true }));
    if (!this.mayWrite(real) || this.isAsGiven(copy, real)) drop();
    else if (made.isDirectory() && there?.isDirectory()) {
      for (const entry of entriesOf(copy)) if (entry.isSymbolicLink()) this.setAside(copy, real, entry.name);
      for (const name of namesIn(copy)) this.carryBack(join(copy, name), join(real, name), isInUse);
      if (namesIn(copy).length === 0) drop();
    } else if (!there || (!made.isDirectory() && !there.isDirectory() && made.ctimeMs >= there.mtimeMs)) {
      if (!isInUse) moveTree(copy, real);
      else if (!made.isSocket() && !made.isFIFO()) copyTree(copy, real);
    } else if (!made.isDirectory()) drop();
  }

  /** A worker that set something aside to put another in its place has moved only a link. The real one follows. */
  private setAside(copy: string, real: string, name: string): void {
    const [link, to] = [join(copy, name), join(real, name)];
    const from = readlinkSync(link);
    const successor = join(copy, basename(from));
    if (from === to || dirname(from) !== real || !look(successor) || this.isAsGiven(successor, from)) return;
    const isPinned = holdsLess(this.rules, from) || this.tenancy.guarded.some((folder) => holds(from, folder));
    const [found, taken] = [look(from), look(to)];
    if (!found || isPinned || !this.mayWrite(from) || !this.mayWrite(to)) return;
    if (taken && (taken.isDirectory() || found.isDirectory())) return;
    renameSync(from, to);
    unlinkSync(link);
    symlinkSync(to, link);
  }
}

function look(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

function isLinkTo(link: string, target: string): boolean {
  return Boolean(look(link)?.isSymbolicLink()) && readlinkSync(link) === target;
}
