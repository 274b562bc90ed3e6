import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { decodeText } from "@/lib/model/decode";
// Adds the multi-byte encodings, such as Shift_JIS, to the decoder.
import "@exodus/bytes/encoding.js";
import { getEncoding } from "encoding-sniffer";
import { DOC_LIMITS } from "@/lib/model/doc-watch";
import { Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import type { TaskContext } from "@/lib/platform/context";
import { type FetchOptions, fetchUntrusted } from "@/lib/platform/net";
import { errorCode } from "@/lib/platform/system/files";

export interface Downloaded {
  url: URL;
  status: number;
  /** Such as text/html. Empty if the server gave none. */
  type: string;
  /** Null for an error's answer, or a type that was not wanted. */
  text: string | null;
}

interface Options extends Pick<FetchOptions, "beforeRedirect" | "signal"> {
  maxBytes: number;
  wants?(type: string): boolean;
  /** By default, bytes that do not fit the declared encoding are refused. */
  decode?(bytes: Buffer, charset: string | undefined): string;
}

export type Download = (url: string, options: Omit<Options, "signal">) => Promise<Downloaded>;

export function download(ctx: TaskContext, address: string, options: Options): Promise<Downloaded> {
  const { maxBytes, wants = () => true, decode = decodeDeclared, ...passed } = options;
  return fetchUntrusted(
    ctx,
    address,
    async ({ url, status, headers, body }) => {
      const contentType = headers["content-type"]?.toLowerCase() ?? "";
      const type = contentType.split(";")[0]?.trim() ?? "";
      if (status >= 400 || !wants(type)) return { url, status, type, text: null };
      const bytes = await unpack(await collect(body, maxBytes), maxBytes);
      return { url, status, type, text: decode(bytes, /charset="?([\w-]+)/.exec(contentType)?.[1]) };
    },
    { ...passed, anyStatus: true, seconds: DOC_LIMITS.fetchSeconds },
  );
}

async function collect(body: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw new Refusal("too_large", `It is over the limit of ${formatBytes(maxBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Goes by the bytes, since names and headers often disagree with them. Some servers compress a .gz again. */
async function unpack(bytes: Buffer, maxBytes: number, layers = 2): Promise<Buffer> {
  if (layers === 0 || bytes.toString("hex", 0, 2) !== "1f8b") return bytes;
  const inner = await promisify(gunzip)(bytes, { maxOutputLength: maxBytes }).catch((error: unknown) => {
    if (errorCode(error) !== "ERR_BUFFER_TOO_LARGE") throw new Refusal("invalid", "Its gzip is damaged or cut off.");
    throw new Refusal("too_large", `It unpacks to over the limit of ${formatBytes(maxBytes)}.`);
  });
  return unpack(inner, maxBytes, layers - 1);
}

/** A page declares its encoding in its header or in its markup. */
function decodeDeclared(bytes: Buffer, charset: string | undefined): string {
  const encoding = getEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "utf-8" });
  return decodeText(bytes, "It", { encoding });
}
