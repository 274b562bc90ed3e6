// Landlock cannot let a worker list or add to a folder that holds a hidden one, as a home does. Such a worker gets a
// stand-in: a folder of links to all that the real one holds. What it adds there moves into the real one afterwards.
import {
  linkSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { errorCode, moveTree, namesIn, readIfPresent } from "@/lib/platform/system/files";
import { identify, isAlive, type ProcessIdentity } from "@/lib/platform/system/processes";
import { accessAt, entriesOf, holdsLess, pathIn, type Rule } from "./rules";

interface Tenancy extends ProcessIdentity {
  /** The inodes of the files that were linked in, and so are not the worker's. */
  linked: number[];
}

export class StandIn {
  private constructor(
    readonly folder: string,
    private readonly originals: Record<string, string>,
    private readonly rules: Rule[],
    private linked: number[],
  ) {}

  /**
   * `originals` has the real folders by the variables that name them. Stand-ins are numbered and never removed, since
   * what a worker installs may hold the path by which it was reached.
   */
  static take(parent: string, originals: Record<string, string>, rules: Rule[]): StandIn {
    for (let number = 1; ; number++) {
      const folder = join(parent, String(number));
      mkdirSync(folder, { recursive: true });
      const earlier = JSON.parse(readIfPresent(`${folder}.taken`) || "null") as Tenancy | null;
      if (earlier && isAlive(earlier)) continue;
      const standIn = new StandIn(folder, originals, rules, earlier?.linked ?? []);
      if (earlier) standIn.release();
      if (!standIn.record("wx")) continue;
      standIn.linked = [];
      for (const [name, real] of Object.entries(originals)) standIn.mirror(join(folder, name), real, true);
      standIn.record("w");
      return standIn;
    }
  }

  get env(): Record<string, string> {
    return Object.fromEntries(Object.keys(this.originals).map((name) => [name, join(this.folder, name)]));
  }

  release(): void {
    try {
      for (const [name, real] of Object.entries(this.originals)) {
        this.carryBack(join(this.folder, name), real);
        this.mirror(join(this.folder, name), real, false);
      }
    } finally {
      rmSync(`${this.folder}.taken`, { force: true });
    }
  }

  private record(flag: "w" | "wx"): boolean {
    try {
      writeFileSync(`${this.folder}.taken`, JSON.stringify({ ...identify(process.pid), linked: this.linked }), {
        flag,
      });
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
      else if (isInUse && isOpen && entry.isFile() && entry.name.startsWith(".")) {
        if (found?.isSymbolicLink()) unlinkSync(inCopy);
        if ((!found || found.isSymbolicLink()) && !this.link(inReal, inCopy)) symlinkSync(inReal, inCopy);
      } else if (!found) symlinkSync(inReal, inCopy);
    }
    for (const name of present.keys()) if (isLinkTo(join(copy, name), join(real, name))) unlinkSync(join(copy, name));
  }

  /** Git and others replace a settings file by a new one beside the file that a symbolic link leads to. */
  private link(real: string, copy: string): boolean {
    try {
      linkSync(real, copy);
      this.linked.push(lstatSync(copy).ino);
      return true;
    } catch {
      return false;
    }
  }

  /** No link is followed, and nothing is put where the worker could not have written by the rules. */
  private carryBack(copy: string, real: string): void {
    const [made, there] = [look(copy), look(real)];
    if (!made || isLinkTo(copy, real) || accessAt(this.rules, real) !== "write") return;
    if (made.isFile() && this.linked.includes(made.ino)) rmSync(copy);
    else if (made.isDirectory() && there?.isDirectory()) {
      for (const name of namesIn(copy)) this.carryBack(join(copy, name), join(real, name));
      if (namesIn(copy).length === 0) rmSync(copy, { recursive: true });
    } else if (!there || (!made.isDirectory() && !there.isDirectory() && made.ctimeMs >= there.mtimeMs))
      moveTree(copy, real);
    else if (!made.isDirectory()) rmSync(copy);
  }
}

function look(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

function isLinkTo(link: string, target: string): boolean {
  return Boolean(look(link)?.isSymbolicLink()) && readlinkSync(link) === target;
}
