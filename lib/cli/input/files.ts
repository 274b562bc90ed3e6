import { accessSync, constants, createReadStream, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import { decodeText } from "@/lib/model/decode";
import { messageOf, Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { errorCode } from "@/lib/platform/system/files";
import type { Io } from "../io";
import { usageError } from "../options";

export const STDIN = "-";

/** UTF-16, and the indentation of JSON, make a file larger than what is stored of it. */
const SLACK = 4;

function overLimit(what: string, maxBytes: number): Refusal {
  return new Refusal("too_large", `${what} is over the limit of ${formatBytes(maxBytes)}.`);
}

/** For a path that the server opens, which has another working folder. */
export function absolutePath(path: string, { io }: { io: Io }): string {
  return resolve(io.cwd(), path);
}

/** Refuses a path that cannot be read as a file. */
export function statFile(io: Io, path: string): Stats {
  const file = resolve(io.cwd(), path);
  let stats: Stats;
  try {
    stats = statSync(file);
    accessSync(file, constants.R_OK);
  } catch (error) {
    if (errorCode(error) === "ENOENT") throw new Refusal("not_found", `There is no file ${path}.`);
    throw new Refusal("forbidden", `${path} cannot be read: ${messageOf(error)}`);
  }
  if (stats.isDirectory()) throw new Refusal("not_found", `${path} is a folder, not a file.`);
  return stats;
}

export function requireAttachable(io: Io, path: string): void {
  if (path !== STDIN && statFile(io, path).size > LIMITS.attachmentBytes) throw overLimit(path, LIMITS.attachmentBytes);
}

/** The file is opened only once its bytes are wanted. */
export async function* bytesOf(io: Io, path: string): AsyncGenerator<Buffer> {
  if (path === STDIN && io.stdin().readableEnded) throw usageError("Only one option can read standard input.");
  if (path !== STDIN) statFile(io, path);
  yield* path === STDIN ? io.stdin() : createReadStream(resolve(io.cwd(), path));
}

/** Stops reading as soon as the text cannot fit, so that an endless input is refused too. */
export async function readText(io: Io, path: string, maxBytes: number): Promise<string> {
  const source = path === STDIN ? "Standard input" : path;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytesOf(io, path)) {
    size += chunk.length;
    if (size > SLACK * maxBytes) throw overLimit(source, maxBytes);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), source);
}

export async function bodyFrom(io: Io, options: { body?: string; bodyFile?: string }): Promise<string | undefined> {
  if (options.bodyFile === undefined) return options.body;
  if (options.body !== undefined) throw usageError("Give --body or --body-file, not both.");
  return readText(io, options.bodyFile, LIMITS.bodyBytes);
}
