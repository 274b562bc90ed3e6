import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync, readSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { errorCode } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

const HEAD_SEGMENTS = 5;
const TAIL_SEGMENTS = 5;

export interface LogSlice {
  text: string;
  offset: number;
  /** Where the next read starts. */
  next_offset: number;
  /** Bytes ever written, those dropped included. */
  size: number;
}

/**
 * A run's output, as numbered files of equal size. Past the limit the middle ones are deleted, which keeps
 * the head and the tail without rewriting anything, and leaves every offset valid for those who follow along.
 */
export class RunLog {
  readonly folder: string;
  private readonly segmentBytes: number;

  constructor(home: Home, run: { id: number; boardSlug: string }, limitBytes: number = LIMITS.logBytes) {
    this.folder = join(home.logs, run.boardSlug, String(run.id));
    this.segmentBytes = Math.floor(limitBytes / (HEAD_SEGMENTS + TAIL_SEGMENTS));
  }

  append(text: string): void {
    let { size } = this.stat();
    if (size === 0) mkdirSync(this.folder, { recursive: true });
    for (let rest = Buffer.from(text); rest.length > 0; ) {
      const index = Math.floor(size / this.segmentBytes);
      const part = rest.subarray(0, (index + 1) * this.segmentBytes - size);
      appendFileSync(this.segment(index), part);
      if (index - TAIL_SEGMENTS >= HEAD_SEGMENTS) rmSync(this.segment(index - TAIL_SEGMENTS), { force: true });
      size += part.length;
      rest = rest.subarray(part.length);
    }
  }

  stat(): { size: number; modifiedAt: Date | null } {
    const last = this.indexes().at(-1);
    const stats = last === undefined ? undefined : statSync(this.segment(last), { throwIfNoEntry: false });
    return { size: (last ?? 0) * this.segmentBytes + (stats?.size ?? 0), modifiedAt: stats?.mtime ?? null };
  }

  /** A negative offset counts from the end. */
  read(from: number, maxBytes: number): LogSlice {
    const { size } = this.stat();
    const offset = from < 0 ? Math.max(0, size + from) : Math.min(from, size);
    const end = Math.min(size, offset + maxBytes);
    const parts: Buffer[] = [];
    let position = offset;
    while (position < end) {
      const part = this.readPart(position, end - position);
      if (part.length === 0) break;
      parts.push(part);
      position += part.length;
    }
    if (position === offset && offset < size) {
      const next = this.indexes().find((index) => index * this.segmentBytes > offset);
      const resume = next === undefined ? size : next * this.segmentBytes;
      return { text: `\n[… ${formatBytes(resume - offset)} of output dropped …]\n`, offset, next_offset: resume, size };
    }
    const bytes = Buffer.concat(parts);
    const length = position === end && end < size ? wholeCharacters(bytes) : bytes.length;
    // Reading from the middle of a character leaves its last bytes at the start.
    let start = 0;
    while (start < length && ((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
    const text = bytes.toString("utf8", start, length);
    return { text, offset, next_offset: offset + length, size };
  }

  private readPart(position: number, maxBytes: number): Buffer {
    const within = position % this.segmentBytes;
    const buffer = Buffer.alloc(Math.min(maxBytes, this.segmentBytes - within));
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.segment(Math.floor(position / this.segmentBytes)), "r");
      return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, within));
    } catch (error) {
      if (errorCode(error) === "ENOENT") return Buffer.alloc(0);
      throw error;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  private indexes(): number[] {
    try {
      const names = readdirSync(this.folder).filter((name) => /^\d+\.log$/.test(name));
      return names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
    } catch (error) {
      if (errorCode(error) === "ENOENT") return [];
      throw error;
    }
  }

  private segment(index: number): string {
    return join(this.folder, `${String(index).padStart(6, "0")}.log`);
  }
}

/** The length of the longest start of `bytes` that does not end inside a UTF-8 character. */
function wholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length - 1); back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) break;
    if (byte >= 0xc0) return (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}
