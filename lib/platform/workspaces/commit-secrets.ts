// Secrets in a card's commits. They are looked for in its checkout, so that a refused commit is copied nowhere.
import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { describeSecret, type Redactor } from "@/lib/model/redact";
import type { Secret } from "@/lib/model/secrets";
import { SecretScan } from "@/lib/platform/system/secret-scan";
import { listFiles } from "./catch-up";
import type { Checkout } from "./checkout";
import { UnfitHandoff } from "./fitness";
import { type Git, GitKilled } from "./git";
import { lfsPath, POINTER, POINTER_BYTES } from "./lfs";
import type { Footing } from "./withdrawn";

/** No more secrets than this are named at once. */
const MOST_SECRETS = 5;

interface Sighting {
  secret: Secret;
  /** The first commit that has it there. */
  commit: string;
  type: string;
  path: string;
}

/** Refuses a commit if it, or any commit that would land with it, holds a secret. `head` is the worker's last commit. */
export async function requireNoSecrets(
  checkout: Checkout,
  { draft, head }: { draft: string; head: string },
  footing: Footing,
): Promise<void> {
  const found = await secretsBrought(checkout, draft, footing);
  if (found.length === 0) return;
  const isUncommitted = ({ commit }: Sighting): boolean => commit === draft && draft !== head;
  // Muster has just staged these files, and a file that is staged can no longer be ignored.
  const staged = found.filter((one) => isUncommitted(one) && one.type === "blob").map(({ path }) => path);
  const unstaging = ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"];
  if (staged.length > 0) await checkout.git.with({ GIT_LITERAL_PATHSPECS: "1" }).feed(staged.join("\0"), ...unstaging);

  const places = new Map<string, Set<string>>();
  for (const one of found) {
    const what = describeSecret(one.secret);
    places.set(what, (places.get(what) ?? new Set()).add(footing.secrets.text(placeOf(one))));
  }
  const list = [...places].map(([what, where]) => `${what}, in ${listFiles([...where])}`).join("; ");
  const first = found.find((one) => !isUncommitted(one));
  const how = first
    ? `A later commit cannot take it back, so run \`git reset ${first.commit}~\`, which undoes your commits from there on and keeps your files. Then take`
    : "Take";
  throw new UnfitHandoff(
    `Your work holds a secret: ${list}. ${how} it out of the files, or have git ignore them, and hand off again. A program can read a secret from its variable. If it is no secret, block the card, and ask an admin to mark the variable with --not-secret.`,
  );
}

/** Whether the worker's commits, up to `tip` or HEAD, hold a secret. They must then not be copied out of its checkout. */
export async function hasCommittedSecret(checkout: Checkout, footing: Footing, tip?: string): Promise<boolean> {
  const head = tip ?? (await checkout.git.run("rev-parse", "HEAD"));
  return !(await checkout.store.has(head)) && (await secretsBrought(checkout, head, footing)).length > 0;
}

function placeOf({ type, path, commit }: Sighting): string {
  if (type === "commit") return `the message of commit ${commit.slice(0, 12)}`;
  return type === "tree" ? `a file's name in ${path || "."}/` : path;
}

/** Oldest first, and without what the repository held before the card. */
async function secretsBrought(checkout: Checkout, commit: string, footing: Footing): Promise<Sighting[]> {
  const { target, parents, inherited = [] } = footing;
  const before = [target.commit, ...parents.map((parent) => parent.landed_as ?? parent.commit), ...inherited];
  if (before.includes(commit)) return [];
  const isNew = new Map<string, boolean>();
  const brought: Sighting[] = [];
  for (const one of await sightings(checkout, [commit, "--not", ...before], footing.secrets)) {
    const { value } = one.secret;
    if (!isNew.has(value) && [...isNew.values()].filter(Boolean).length < MOST_SECRETS)
      isNew.set(value, !(await holds(checkout.store.git, before, value)));
    if (isNew.get(value)) brought.push(one);
  }
  return brought;
}

/** The value goes to git on its standard input, since any user can read a process's arguments. */
function holds(git: Git, commits: string[], value: string): Promise<boolean> {
  return git.feed(value, "grep", "--quiet", "--fixed-strings", "--all-match", "-f", "-", ...commits, "--").then(
    () => true,
    (error: unknown) => error instanceof GitKilled && Promise.reject(error),
  );
}

/** Reads every commit, folder and file in a range, and the LFS objects that they point to, with two processes. */
async function sightings({ git, path: root }: Checkout, range: string[], secrets: Redactor): Promise<Sighting[]> {
  const listing = ["rev-list", "--objects", "--in-commit-order", "--topo-order", "--reverse", ...range, "--"];
  const reading = ["cat-file", "--buffer", "--batch=%(objectname) %(objecttype) %(objectsize) %(rest)"];
  const [lister, reader] = [git.start(...listing), git.start(...reading)];
  lister.child.stdin.end();
  lister.child.stdout.pipe(reader.child.stdin);
  reader.child.once("close", () => lister.child.stdout.unpipe().resume());

  const scan = new SecretScan(secrets);
  const found: Sighting[] = [];
  async function read(): Promise<void> {
    let commit = "";
    let seen = new Map<string, Secret>();
    const take = (piece: Uint8Array | null): void => {
      for (const secret of scan.take(piece).found) seen.set(secret.value, secret);
    };
    let start = "";
    for await (const { id, type, size, path, piece } of objectsIn(reader.child.stdout)) {
      if (type === "commit") commit = id;
      take(piece);
      if (piece && size < POINTER_BYTES) start += piece.toString("latin1");
      if (piece) continue;
      const [, object] = [...start.matchAll(POINTER)][0] ?? [];
      const file = object && lfsPath(join(root, ".git", "lfs"), object);
      if (file && statSync(file, { throwIfNoEntry: false })?.isFile())
        for (const secret of await scan.file(createReadStream(file))) seen.set(secret.value, secret);
      for (const secret of seen.values()) found.push({ secret, commit, type, path });
      [seen, start] = [new Map(), ""];
    }
  }
  const [listed, printed] = await Promise.all([lister.ended, reader.ended, read()]);
  if (listed.code !== 0) throw git.failure(listing, listed);
  if (printed.code !== 0) throw git.failure(reading, printed);
  return found;
}

interface ObjectPiece {
  id: string;
  type: string;
  size: number;
  path: string;
  /** Null at the object's end. */
  piece: Buffer | null;
}

/** Each object comes as a line that gives its size, then its content, then a line break. */
async function* objectsIn(output: AsyncIterable<Buffer>): AsyncGenerator<ObjectPiece> {
  let rest: Buffer = Buffer.alloc(0);
  let object: Omit<ObjectPiece, "piece"> | null = null;
  let left = 0;
  for await (const chunk of output) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length > 0) {
      if (object === null) {
        const end = rest.indexOf("\n");
        if (end === -1) break;
        const [, id, type = "", size, path = ""] =
          /^(\w+) (\w+) (\d+) (.*)$/s.exec(rest.toString("utf8", 0, end)) ?? [];
        if (!id) throw new Error(`git cannot read an object: ${rest.toString("utf8", 0, end)}`);
        left = Number(size);
        object = { id, type, size: left, path };
        rest = rest.subarray(end + 1);
      } else if (left > 0) {
        const piece = rest.subarray(0, left);
        left -= piece.length;
        rest = rest.subarray(piece.length);
        yield { ...object, piece };
      } else {
        yield { ...object, piece: null };
        [object, rest] = [null, rest.subarray(1)];
      }
    }
  }
}
