// Judges a history by git and the disk alone. It shares no code with the product, and believes nothing that it says.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Move, Plan } from "./plan";
import { GATE, INSTALL, type Project } from "./project";
import type { Piece } from "./worker";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/** Each line of each file, as `path TAB line`. */
type Lines = Set<string>;

interface Change {
  added: Lines;
  removed: Lines;
}

/** Each of the person's refs, index entries and files, by a name such as `file README.md`. */
type Snapshot = Map<string, string>;

export interface Approval {
  card: string;
  parents: string[];
  commit: string;
  /** As the reviewer was shown it. */
  diff: string;
}

export class Oracle {
  /** The commits that Muster has moved the target to. */
  readonly landed: string[] = [];
  private readonly approvals: Approval[] = [];
  private readonly outsiders = new Map<string, Move["by"]>();
  private readonly cardBranches = new Set<string>();
  private readonly trees = new Map<string, Lines>();
  private snapshot: Snapshot;
  private judgedMoves: number;

  constructor(
    private readonly plan: Plan,
    private readonly project: Project,
  ) {
    this.snapshot = this.look();
    this.judgedMoves = this.moves().length;
  }

  allowBranch(name: string) {
    this.cardBranches.add(`ref refs/heads/${name}`);
  }

  approve(approval: Approval) {
    this.approvals.push(approval);
  }

  /** Lets the person or a colleague act. A commit that `act` returns is theirs. */
  excuse(by: Move["by"], act: () => string | null) {
    this.check();
    const commit = act();
    if (commit) this.outsiders.set(commit, by);
    if (by === "person") this.snapshot = this.look();
    return commit;
  }

  /** Judges all that has happened since the last check. */
  check() {
    const now = this.look();
    const moves = this.moves();
    for (const [from, to] of moves.slice(this.judgedMoves)) {
      if (this.outsiders.has(to)) continue;
      this.requireReviewed(from, to);
      this.requireGreen(to);
      this.landed.push(to);
    }
    this.judgedMoves = moves.length;
    this.requireUntouched(this.snapshot, now);
    this.snapshot = now;
  }

  /** Whether the target has this piece, with its content and not only a pointer to that. */
  hasLanded(piece: Piece): boolean {
    const { destination, place } = this.project;
    if (!this.holds(this.linesAt(this.moves().at(-1)?.[1] ?? ""), piece)) return false;
    if (!piece.path.endsWith(".png")) return true;
    const id = lfsId(piece);
    const copy = join(place, piece.path);
    if (existsSync(copy) && !readFileSync(copy, "utf8").includes(piece.text))
      throw new Error(`The person's ${piece.path} holds a pointer, and not the picture.`);
    return existsSync(join(gitDirOf(destination), "lfs/objects", id.slice(0, 2), id.slice(2, 4), id));
  }

  /** A card in review must show each piece that has yet to land. Otherwise its checkout will do. */
  requireKept(card: string, pieces: Piece[], diff: string, checkout: string | null) {
    const { added } = parseDiff(diff);
    const isInFiles = ({ path, text }: Piece) =>
      checkout && existsSync(join(checkout, path)) && readFileSync(join(checkout, path), "utf8").includes(text);
    for (const piece of pieces) {
      if (!this.holds(added, piece) && !isInFiles(piece) && !this.hasLanded(piece))
        throw new Error(`Work is lost: "${piece.text}", which ${card} wrote in ${piece.path}.`);
    }
  }

  private holds(lines: Lines, piece: Piece): boolean {
    const find = (path: string, text: string) =>
      [...lines].find((line) => line.startsWith(`${path}\t`) && line.includes(text));
    if (piece.path.endsWith(".png")) return find(piece.path, lfsId(piece)) !== undefined;
    if (!piece.path.startsWith("sub/")) return find(piece.path, piece.text) !== undefined;
    const commit = find("sub", "Subproject commit")?.split(" ").at(-1);
    const show = `git -C sub.git show ${commit}:${piece.path.slice("sub/".length)} || true`;
    return commit !== undefined && this.project.sh(this.project.home, show).includes(piece.text);
  }

  /** Git's own record of the target: each move, oldest first. */
  private moves(): [from: string, to: string][] {
    const log = readFileSync(join(gitDirOf(this.project.destination), "logs/refs/heads", this.plan.target), "utf8");
    return [...log.matchAll(/^(\w+) (\w+) /gm)].map(([, from, to]) => [from, to]);
  }

  private git(args: string): string {
    return this.project.sh(this.project.destination, `git ${args}`);
  }

  private linesAt(commit: string): Lines {
    const lines = this.trees.get(commit) ?? parseDiff(this.git(`diff-tree -p ${EMPTY_TREE} ${commit}`)).added;
    this.trees.set(commit, lines);
    return lines;
  }

  private requireReviewed(from: string, to: string) {
    const range = this.git(`rev-list --reverse --left-right ${from}...${to}`).split("\n");
    if (range.some((line) => line.startsWith("<"))) throw new Error(`The target lost commits on its way to ${to}.`);
    const gained = range.map((line) => line.slice(1));
    const before = new Set(this.linesAt(from));
    // A local merge brings the person's branch up to its remote, whose commits are the target's own.
    for (const commit of gained.filter((one) => this.outsiders.get(one) === "colleague"))
      apply(before, parseDiff(this.git(`diff-tree -p ${commit}`)));
    const faults = this.approvals
      .filter(({ commit }) => gained.includes(commit))
      .map((approval) => this.departures(approval, before, this.linesAt(to)));
    if (faults.length === 0) throw new Error(`The target was moved to ${to}, which brings no approved commit.`);
    if (faults.every((lines) => lines.length > 0))
      throw new Error(`The target did not gain exactly the reviewed diff at ${to}:\n${faults.at(-1)?.join("\n")}`);
  }

  private departures({ diff, parents }: Approval, before: Lines, after: Lines): string[] {
    const expected = apply(new Set(before), parseDiff(diff));
    // A diff that held a parent's work cannot show the removal of a line that only that work brought.
    const inherited = this.approvals
      .filter(({ card }) => parents.includes(card))
      .map((one) => parseDiff(one.diff).added);
    const isReworded = (line: string) =>
      inherited.some((lines) => lines.has(line)) && after.has(line.replace("\tgreet", "\tsalute"));
    return [
      ...[...after].filter((line) => !expected.has(line)).map((line) => `  unreviewed: ${line}`),
      ...[...expected].filter((line) => !after.has(line) && !isReworded(line)).map((line) => `  missing: ${line}`),
    ];
  }

  private requireGreen(commit: string) {
    const { home, destination, sh } = this.project;
    const script = `mkdir green-${commit}; cd green-${commit}
      GIT_LFS_SKIP_SMUDGE=1 git -C "${destination}" archive ${commit} | tar x; ${INSTALL}
      before=$(cksum work/*)
      (${GATE})
      [ "$before" = "$(cksum work/*)" ] || { echo "It changed files." >&2; exit 1; }`;
    try {
      sh(home, script);
    } catch (error) {
      throw new Error(`The gate fails on ${commit}, which the target was moved to: ${error.stderr}`);
    }
  }

  private look(): Snapshot {
    const { place, sh } = this.project;
    const isBare = this.plan.layout === "bare";
    const listing = `git for-each-ref --format='%(objectname)%09ref %(refname)'${
      isBare ? "" : `; git ls-files --format='%(objectmode) %(objectname) %(stage)%x09index %(path)'`
    }`;
    const entries = sh(place, listing).split("\n");
    const snapshot: Snapshot = new Map(entries.map((line) => line.split("\t").reverse() as [string, string]));
    for (const name of ["HEAD", "config"]) snapshot.set(name, readFileSync(join(gitDirOf(place), name), "utf8"));
    for (const name of readdirSync(gitDirOf(place)))
      if (/^MERGE_HEAD$|\.lock$/.test(name)) snapshot.set(`leftover ${name}`, "there");
    const walk = (folder: string) => {
      for (const entry of readdirSync(join(place, folder), { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (entry.name === ".git") continue;
        if (entry.isDirectory()) walk(path);
        else snapshot.set(`file ${path}`, (entry.isFile() ? readFileSync : readlinkSync)(join(place, path), "utf8"));
      }
    };
    if (!isBare) walk("");
    return snapshot;
  }

  private requireUntouched(before: Snapshot, now: Snapshot) {
    const { target } = this.plan;
    const branch = `ref refs/heads/${target}`;
    const [from = "", to = ""] = [before.get(branch), now.get(branch)];
    const allowed: Snapshot = new Map(before);
    for (const ref of [branch, `ref refs/remotes/origin/${target}`])
      if (this.landed.includes(now.get(ref) ?? "")) allowed.set(ref, now.get(ref) ?? "");
    const isCheckedOut = this.plan.layout !== "bare" && before.get("HEAD") === `ref: refs/heads/${target}\n`;
    if (isCheckedOut && from !== to && this.landed.includes(to)) this.fastForward(allowed, now, from, to);
    const changed = [...new Set([...allowed.keys(), ...now.keys()])].filter(
      (name) => allowed.get(name) !== now.get(name) && !this.cardBranches.has(name),
    );
    const told = changed.map((name) => `  ${name}: ${JSON.stringify([allowed.get(name), now.get(name)])}`);
    if (changed.length > 0)
      throw new Error(`The person's repository changed, and not by a landing (expected, found):\n${told.join("\n")}`);
  }

  /** What a landing may do to a checkout: replace files that were as the old commit has them with the new one's. */
  private fastForward(allowed: Snapshot, now: Snapshot, from: string, to: string) {
    const changes = this.git(`diff-tree -r ${from} ${to}`).matchAll(/^:\d+ (\d+) \w+ (\w+) (\w)\t(.*)$/gm);
    const textAt = (commit: string, path: string) => {
      const lines = [...this.linesAt(commit)].filter((line) => line.startsWith(`${path}\t`));
      return lines.map((line) => `${line.slice(path.length + 1)}\n`).join("") || undefined;
    };
    for (const [, mode, blob, status, path] of changes) {
      const file = `file ${path}`;
      if (status === "D") allowed.delete(`index ${path}`);
      else allowed.set(`index ${path}`, `${mode} ${blob} 0`);
      const isLeftOut = this.plan.layout === "sparse" && !/^(uses\/|packages\/|[^/]*$)/.test(path);
      if (mode === "160000" || isLeftOut) continue;
      if (allowed.get(file) !== textAt(from, path))
        throw new Error(`A landing overwrote the person's edit of ${path}.`);
      const text = textAt(to, path);
      const isPicture = path.endsWith(".png") && text?.includes(sha256(now.get(file) ?? ""));
      if (text === undefined) allowed.delete(file);
      else allowed.set(file, isPicture ? (now.get(file) ?? "") : text);
    }
  }
}

function gitDirOf(repository: string): string {
  return existsSync(join(repository, ".git")) ? join(repository, ".git") : repository;
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function lfsId({ text }: Piece): string {
  return sha256(`${text}\n`);
}

function parseDiff(diff: string): Change {
  const change: Change = { added: new Set(), removed: new Set() };
  let [from, to] = ["", ""];
  for (const line of diff.split("\n")) {
    const header = /^diff --git a\/(\S+) b\/(\S+)$/.exec(line);
    if (header) [, from, to] = header;
    else if (/^-(?!-- )/.test(line)) change.removed.add(`${from}\t${line.slice(1)}`);
    else if (/^\+(?!\+\+ )/.test(line)) change.added.add(`${to}\t${line.slice(1)}`);
  }
  return change;
}

function apply(lines: Lines, { added, removed }: Change): Lines {
  for (const line of removed) lines.delete(line);
  for (const line of added) lines.add(line);
  return lines;
}
