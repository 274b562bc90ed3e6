import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Bounds, OutOfBounds, openWithin } from "@/lib/platform/system/bounds";
import { randomHex } from "@/lib/platform/system/random";
import type { Git } from "./git";

/** By the LFS specification, a pointer is smaller than this. */
export const POINTER_BYTES = 1024;
export const POINTER = /^version https:\/\/git-lfs\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})$/gm;

const REMEMBERED_COMMITS = 1000;

/** A commit never changes, and most steps ask this of the same few. */
const lfsUse = new Map<string, boolean>();

export async function usesLfs(git: Git, commit: string): Promise<boolean> {
  const known = lfsUse.get(commit);
  if (known !== undefined) return known;
  const { code } = await git.attempt(
    "grep",
    "--quiet",
    "--fixed-strings",
    "filter=lfs",
    commit,
    "--",
    "*.gitattributes",
  );
  if (lfsUse.size >= REMEMBERED_COMMITS) lfsUse.clear();
  if (code <= 1 && /^[0-9a-f]{40,64}$/.test(commit)) lfsUse.set(commit, code === 0);
  return code === 0;
}

/** The ids of the LFS objects that a commit brings beyond `known`. With null, those of its own files. */
export async function lfsObjectsOf(git: Git, commit: string, known: string[] | null): Promise<string[]> {
  if (!(await usesLfs(git, commit))) return [];
  const small = [`--filter=combine:blob:limit=${POINTER_BYTES}+object:type=blob`, "--filter-provided-objects"];
  const range = known ? [commit, "--not", ...known] : ["--no-walk", commit];
  const blobs = await git.run("rev-list", "--objects", "--no-object-names", ...small, ...range);
  const text = blobs && (await git.feed(`${blobs}\n`, "cat-file", "--batch"));
  const pointers = text.matchAll(POINTER);
  return [...new Set([...pointers].map(([, id = ""]) => id))];
}

export async function lfsFolderOf(git: Git, gitDir: string): Promise<string> {
  return resolve(gitDir, (await git.answer("config", "lfs.storage")) ?? "lfs");
}

export function lfsPath(folder: string, id: string): string {
  return join(folder, "objects", id.slice(0, 2), id.slice(2, 4), id);
}

/** Copies the objects that one folder has and the other lacks, and returns those that neither has. */
export async function copyLfs(
  from: string,
  to: string,
  ids: string[],
  bounds: Bounds = { root: "/" },
): Promise<string[]> {
  for (const id of ids) {
    const source = lfsPath(from, id);
    if (existsSync(lfsPath(to, id)) || !existsSync(source)) continue;
    try {
      await keepLfsObject(to, id, createReadStream("", { fd: openWithin(bounds, source) }));
    } catch (error) {
      if (!(error instanceof OutOfBounds)) throw error;
    }
  }
  return ids.filter((id) => !existsSync(lfsPath(to, id)));
}

/** Content that does not fit its id is dropped. */
export async function keepLfsObject(folder: string, id: string, content: AsyncIterable<Uint8Array>): Promise<void> {
  const path = lfsPath(folder, id);
  const draft = `${path}.${randomHex(6)}`;
  const hash = createHash("sha256");
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of content) {
      hash.update(chunk);
      yield chunk;
    }
  }
  mkdirSync(dirname(path), { recursive: true });
  try {
    await pipeline(hashed(), createWriteStream(draft, { mode: 0o444 }));
    if (hash.digest("hex") === id) renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Git LFS stores the object itself, so that it lies where that repository keeps them, and belongs to its owner. */
export async function giveLfsObject(git: Git, path: string): Promise<void> {
  const { child, ended } = git.start("lfs", "clean");
  child.stdout.resume();
  createReadStream(path).pipe(child.stdin);
  const result = await ended;
  if (result.code !== 0) throw git.failure(["lfs"], result);
}
