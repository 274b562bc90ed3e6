import { createReadStream, createWriteStream, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Upload } from "@/lib/api/operations/types";
import { randomHex } from "@/lib/platform/system/random";

/** A stream can be read only once, so it is copied to disk for as long as it may have to be sent again. */
export async function withReplay<Value>(
  folder: string,
  upload: Upload | undefined,
  work: (replay: () => Upload | undefined) => Promise<Value>,
): Promise<Value> {
  if (upload === undefined || Array.isArray(upload)) return work(() => upload);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, randomHex(12));
  try {
    await pipeline(upload, createWriteStream(path, { mode: 0o600 }));
    return await work(() => readLazily(path));
  } finally {
    rmSync(path, { force: true });
  }
}

/** An attempt that fails before it reads must leave no file open. */
async function* readLazily(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path);
}
