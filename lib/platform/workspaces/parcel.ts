// A parcel is a tar file: a git bundle, the LFS objects that its commits bring, and where a shallow history ends.
import { createReadStream, createWriteStream, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { extract, pack } from "tar-stream";
import { randomHex } from "@/lib/platform/system/random";
import { keepLfsObject, lfsObjectsOf, lfsPath } from "./lfs";
import type { Store } from "./store";

const BUNDLE = "commits.bundle";
const SHALLOW = "shallow";

/** Sends what a commit brings beyond `haves`. False if that is nothing. */
export async function sendParcel(
  store: Store,
  commit: string,
  haves: string[],
  send: (content: AsyncIterable<Uint8Array>) => Promise<unknown>,
): Promise<boolean> {
  const known = await store.git.having(haves);
  if ((await store.git.run("rev-list", "--max-count=1", commit, "--not", ...known)) === "") return false;
  const name = randomHex(6);
  const bundle = join(store.path, `${name}.bundle`);
  const tar = pack();
  try {
    await store.git.run(
      "bundle",
      "create",
      "--quiet",
      bundle,
      await store.remember("sending", name, commit),
      "--not",
      ...known,
    );
    const objects = await lfsObjectsOf(store.git, commit, known);
    const files = [
      ...objects.map((id) => [`lfs/${id}`, lfsPath(store.lfsFolder, id)] as const),
      [SHALLOW, join(store.path, SHALLOW)] as const,
      [BUNDLE, bundle] as const,
    ].filter(([, path]) => existsSync(path));
    const fill = async (): Promise<void> => {
      for (const [entry, path] of files) {
        const sink = tar.entry({ name: entry, size: statSync(path).size, mtime: new Date(0) });
        await pipeline(createReadStream(path), sink as unknown as NodeJS.WritableStream);
      }
      tar.finalize();
    };
    fill().catch((error: Error) => tar.destroy(error));
    await send(Readable.from(tar));
    return true;
  } finally {
    tar.destroy();
    rmSync(bundle, { force: true });
    await store.remember("sending", name, null);
  }
}

/** Fails, and takes no commit, if the store lacks what the parcel builds on. */
export async function takeParcel(store: Store, content: AsyncIterable<Uint8Array>): Promise<void> {
  const bundle = join(store.path, `${randomHex(6)}.bundle`);
  const tar = extract();
  let ends: string[] = [];
  async function unpack(): Promise<void> {
    for await (const entry of tar) {
      const { name } = entry.header;
      const id = /^lfs\/([0-9a-f]{64})$/.exec(name)?.[1];
      if (id) await keepLfsObject(store.lfsFolder, id, Readable.from(entry));
      else if (name === BUNDLE) await pipeline(Readable.from(entry), createWriteStream(bundle));
      else ends = (await text(Readable.from(entry))).match(/[0-9a-f]{40,64}/g) ?? [];
    }
  }
  try {
    await Promise.all([pipeline(content, tar as unknown as NodeJS.WritableStream), unpack()]);
    await store.deepen(ends, () => store.git.run("bundle", "unbundle", bundle));
  } finally {
    rmSync(bundle, { force: true });
  }
}
