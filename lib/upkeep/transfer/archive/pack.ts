import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { pack } from "tar-stream";
import { type Entry, textEntry } from "./entries";
import { CHECKSUMS } from "./format";

/** A tar.gz of the entries and their checksums. It reads them no faster than it is read. */
export async function* packArchive(entries: AsyncIterable<Entry>, mtime: Date): AsyncGenerator<Uint8Array> {
  const tar = pack();
  const gzip = createGzip();

  async function add({ name, size, content }: Entry): Promise<string> {
    const hash = createHash("sha256");
    async function* hashed(): AsyncGenerator<Buffer> {
      for await (const chunk of content) {
        hash.update(chunk);
        yield chunk;
      }
    }
    await pipeline(hashed(), tar.entry({ name, size, mtime, mode: 0o600 }) as unknown as NodeJS.WritableStream);
    return `${hash.digest("hex")}  ${name}\n`;
  }

  async function fill(): Promise<void> {
    let checksums = "";
    for await (const entry of entries) checksums += await add(entry);
    await add(textEntry(CHECKSUMS, checksums));
    tar.finalize();
  }

  const fail = (error: Error): void => void gzip.destroy(error);
  const filled = fill().catch(fail);
  pipeline(Readable.from(tar), gzip).catch(fail);
  try {
    yield* gzip;
  } finally {
    // A reader that leaves early must not keep the snapshot open.
    tar.destroy();
    await filled;
  }
}
