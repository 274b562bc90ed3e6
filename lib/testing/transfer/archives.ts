import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { extract, type Header, pack } from "tar-stream";
import type { Input } from "@/lib/api/operations";
import { sha256 } from "@/lib/platform/system/random";
import type { World } from "@/lib/testing/world";

export async function exported({ owner }: World, input: Partial<Input<"boards.export">> = {}) {
  return buffer((await owner.download("boards.export", { board: "default", ...input })).content);
}

export function imported({ owner }: World, archive: Buffer, input: Input<"boards.import"> = { as: "moved" }) {
  return owner.call("boards.import", input, { upload: [archive] });
}

/** Each entry's text, by name. */
export async function opened(archive: Buffer) {
  const tar = extract();
  tar.end(gunzipSync(archive));
  const entries = new Map<string, string>();
  for await (const entry of tar) entries.set(entry.header.name, String(await buffer(entry as AsyncIterable<Buffer>)));
  return entries;
}

export async function packed(entries: Map<string, string>, extra?: Partial<Header> & { name: string }) {
  const tar = pack();
  for (const [name, text] of entries) tar.entry({ name }, text);
  if (extra) tar.entry(extra, "");
  tar.finalize();
  return gzipSync(await buffer(tar as AsyncIterable<Buffer>));
}

/** An archive as another version might have written it: changed, with checksums that match. */
export async function rewritten(archive: Buffer, name: string, change: (text: string) => string) {
  const entries = await opened(archive);
  entries.delete("SHA256SUMS");
  entries.set(name, change(entries.get(name) ?? ""));
  entries.set("SHA256SUMS", [...entries].map(([path, text]) => `${sha256(text)}  ${path}\n`).join(""));
  return packed(entries);
}
