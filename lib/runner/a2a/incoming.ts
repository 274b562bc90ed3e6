import { createWriteStream } from "node:fs";
import { lstat, mkdir, rename, rm } from "node:fs/promises";
import { extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Part } from "@a2a-js/sdk";
import mime from "mime";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { formatBytes, plural } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { askPeer, bounded, inTime, type PeerAddress } from "@/lib/platform/net/a2a/http";
import { followRedirects, send } from "@/lib/platform/net/client";
import { type Bounds, type HeldFolder, holdFolder } from "@/lib/platform/system/bounds";
import type { Clock } from "@/lib/platform/system/clock";
import { randomHex } from "@/lib/platform/system/random";
import { type Progress, textOf } from "./progress";

const DOWNLOAD_SECONDS = 120;
const TOTAL_BYTES = 5 * LIMITS.attachmentBytes;
const STEM_CHARACTERS = 50;

export interface PeerFile {
  name: string;
  source: Buffer | { url: string };
  /** Its content, if the peer gave it as text. */
  text?: string;
  /** Text with no file name, which is how most peers give their answer. */
  isAnswer?: boolean;
}

/** The files in a peer's artifacts and in its last message, each with a safe name of its own. */
export function filesOf({ artifacts, status }: Progress): PeerFile[] {
  const isText = ({ content }: Part): boolean => content?.$case === "text";
  const files = artifacts.flatMap(({ name, parts }) => piecesOf(name, parts));
  files.push(...piecesOf("", status?.message?.parts.filter((part) => !isText(part)) ?? []));
  const taken = new Set<string>();
  return files.map((file, index) => {
    let { name } = file;
    while (taken.has(name.toLowerCase())) name = `${index + 1}-${name}`;
    taken.add(name.toLowerCase());
    return { ...file, name };
  });
}

function piecesOf(artifact: string, parts: Part[]): PeerFile[] {
  // Streamed text and bytes arrive as many parts of one file.
  const groups: [Part, ...Part[]][] = [];
  for (const part of parts) {
    const group = groups.at(-1);
    const kind = part.content?.$case;
    const continues =
      (kind === "text" || kind === "raw") &&
      group?.[0].content?.$case === kind &&
      [group[0].filename, ""].includes(part.filename);
    if (group && continues) group.push(part);
    else groups.push([part]);
  }
  return groups.flatMap((group): PeerFile | [] => {
    const [{ content, filename, mediaType }] = group;
    const given = filename || artifact;
    const named = (fallback: string, name = given): string => safeName(name, mime.getExtension(mediaType) || fallback);
    if (!content) return [];
    if (content.$case === "url")
      return { name: named("bin", given || content.value.replace(/[?#].*/s, "")), source: { url: content.value } };
    if (content.$case === "raw")
      return { name: named("bin"), source: Buffer.concat(group.map((part) => part.content?.value)) };
    const text =
      content.$case === "text"
        ? group.map((part) => part.content?.value).join("")
        : JSON.stringify(content.value ?? null, null, 2);
    const name = named(content.$case === "text" ? "md" : "json");
    return { name, source: Buffer.from(text), text, isAnswer: content.$case === "text" && !EXTENSION.test(given) };
  });
}

const EXTENSION = /\.[a-z0-9]{1,10}$/i;

/** The name has no folder, is not hidden, and holds nothing that a shell would take for an option or a second word. */
function safeName(given: string, fallbackExtension: string): string {
  const last = (given.split(/[/\\]/).at(-1) ?? "").replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^[.-]+/, "");
  const extension = EXTENSION.test(last) ? extname(last) : `.${fallbackExtension}`;
  const stem = [...last.replace(EXTENSION, "")].slice(0, STEM_CHARACTERS).join("");
  return `${stem || "artifact"}${extension}`;
}

/** The peer's answer, wherever the peer put it. With `whole`, it includes the text of named files. */
export function answerOf({ status, lastSaid }: Progress, files: PeerFile[], whole: boolean): string {
  const texts = files.flatMap(({ text, isAnswer }) => (text && (whole || isAnswer) ? text : []));
  const said = [...new Set([...texts, textOf(status?.message?.parts)])].filter(Boolean).join("\n\n");
  return (
    said ||
    textOf(lastSaid?.parts) ||
    (files.length > 0 ? `The peer sent ${files.map(({ name }) => name).join(", ")}.` : "")
  );
}

interface Fetching {
  peer: PeerAddress;
  clock: Clock;
  stop: AbortSignal;
}

export async function saveFiles(
  files: PeerFile[],
  workspace: Bounds,
  folder: string,
  fetching: Fetching,
): Promise<{ saved: string[]; problems: string[] }> {
  const saved: string[] = [];
  const extra = files.length - LIMITS.artifacts;
  const problems = extra > 0 ? [`${plural(extra, "file")} past the limit of ${LIMITS.artifacts} were not kept.`] : [];
  let room = TOTAL_BYTES;
  for (const { name, source } of files.slice(0, LIMITS.artifacts)) {
    let held: HeldFolder | undefined;
    // The draft is renamed into place, so that no link is followed and no partial file is left.
    const draftName = `.${randomHex(8)}.part`;
    try {
      if (room <= 0) throw new Error(`files are limited to ${formatBytes(TOTAL_BYTES)} in all`);
      held = await makeFolder(workspace, folder);
      const draft = join(held.path, draftName);
      const write = (signal: AbortSignal): Promise<void> =>
        pipeline(
          Buffer.isBuffer(source) ? [source] : download(source.url, fetching.peer, signal),
          createWriteStream(draft, { flags: "wx" }),
        );
      await inTime(fetching.clock, ({ signal }) => write(signal), { seconds: DOWNLOAD_SECONDS, stop: fetching.stop });
      room -= (await lstat(draft)).size;
      await rename(draft, join(held.path, name));
      saved.push(name);
    } catch (error) {
      if (held) await rm(join(held.path, draftName), { force: true });
      fetching.stop.throwIfAborted();
      const cause = isRefusal(error, "forbidden") ? "its URL is neither the peer's own nor public" : messageOf(error);
      problems.push(`The file ${name} was not kept: ${cause.replace(/\.$/, "")}.`);
    } finally {
      held?.release();
    }
  }
  return { saved, problems };
}

async function makeFolder(workspace: Bounds, name: string): Promise<HeldFolder> {
  const top = holdFolder(workspace, workspace.root);
  if (name === "") return top;
  await mkdir(join(top.path, name), { recursive: true }).finally(top.release);
  return holdFolder(workspace, name);
}

/** Each redirect is judged anew, and only the peer's own origin gets the token. */
async function* download(address: string, peer: PeerAddress, signal: AbortSignal): AsyncGenerator<Buffer> {
  const answer = await followRedirects(address, (url) =>
    url.origin === peer.url.origin ? askPeer(peer, url, { signal }) : send(url, [], { signal }),
  );
  if (answer.status === 200) return yield* bounded(answer, LIMITS.attachmentBytes);
  answer.body.destroy();
  throw new Error(`${answer.url.host} answered ${answer.status}`);
}
