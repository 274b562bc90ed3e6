import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { forbid } from "@/lib/platform/context";
import { type Bounds, OutOfBounds, readWithin } from "@/lib/platform/system/bounds";
import { errorCode, flush } from "@/lib/platform/system/files";
import { isWithin } from "@/lib/platform/system/paths";

/** A file inside a folder that may be patched. */
export interface Place {
  target: string;
  root: string;
  path: string;
}

export const FILE_BYTES = LIMITS.noteBytes;

/** Null if there is no such file yet. */
export function readPlace(place: Place): Buffer | null {
  return guarded(place, "read", () => {
    const stats = inspect(place);
    if (stats && stats.size > FILE_BYTES) {
      throw new Refusal("too_large", `${place.target} is over the limit of ${formatBytes(FILE_BYTES)} for a patch.`);
    }
    return stats ? readWithin(boundsOf(place), place.path, FILE_BYTES) : null;
  });
}

/** Readers see the old content or the new, never a part. With no content, the file is removed. */
export function writePlace(place: Place, content: Uint8Array | null): void {
  const file = join(place.root, place.path);
  // The write lock is held, so one name serves, and the next try removes what a crash left.
  const draft = join(dirname(file), `.${basename(file)}.muster-draft`);
  guarded(place, "written", () => {
    const old = inspect(place);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(draft, { force: true });
    try {
      if (content === null) rmSync(file, { force: true });
      else {
        writeFileSync(draft, content, { flag: "wx", mode: old ? 0o600 : 0o644, flush: true });
        if (old) resemble(draft, old);
        inspect(place);
        renameSync(draft, file);
      }
    } finally {
      rmSync(draft, { force: true });
    }
    flush(dirname(file));
  });
}

function boundsOf({ root }: Place): Bounds {
  return { root, closed: [] };
}

function resemble(draft: string, old: Stats): void {
  const made = lstatSync(draft);
  if (made.uid !== old.uid || made.gid !== old.gid) chownSync(draft, old.uid, old.gid);
  chmodSync(draft, old.mode & 0o7777);
}

/** Walks down from the folder, and follows no link: even one that stays inside could lead to another tenant's file. */
function inspect({ target, root, path }: Place): Stats | undefined {
  if (!isWithin(root, join(root, path))) throw forbid(`${target} lies outside its folder.`);
  const parts = path.split("/");
  let stats: Stats | undefined;
  for (let depth = 1; depth <= parts.length; depth += 1) {
    const step = parts.slice(0, depth).join("/");
    stats = lstatSync(join(root, step), { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) throw forbid(`${target} cannot be patched: ${step} is a symbolic link.`);
    const isLast = depth === parts.length;
    if (isLast ? !stats.isFile() : !stats.isDirectory()) {
      throw new Refusal("conflict", `${target} cannot be patched: ${step} is not a ${isLast ? "file" : "folder"}.`);
    }
  }
  return stats;
}

export function realFolder(path: string): string | null {
  try {
    const real = realpathSync(path);
    return lstatSync(real).isDirectory() ? real : null;
  } catch {
    return null;
  }
}

function guarded<Value>({ target }: Place, done: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (error instanceof OutOfBounds) throw forbid(`${target} ${error.fault}.`);
    if (isRefusal(error) || errorCode(error) === undefined) throw error;
    throw new Refusal("conflict", `${target} could not be ${done}: ${messageOf(error).split(",")[0]}.`);
  }
}
