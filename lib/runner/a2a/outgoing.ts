import { isUtf8 } from "node:buffer";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { Part } from "@a2a-js/sdk";
import mime from "mime";
import { formatBytes } from "@/lib/model/format";
import type { Peer } from "@/lib/platform/net/a2a/connect";
import type { DriverSetting } from "@/lib/runner/driver";

/** Files travel inside the message, since a peer cannot fetch them from the board. */
const SENT_BYTES = 10 * 1024 * 1024;

const GUIDANCE = "Do the work on this card. Your answer and artifacts are its hand-off. Ask if you lack something.";
const VERDICT = 'This card is a check. End your answer with the line "Verdict: pass" or "Verdict: fail".';

export function textPart(text: string): Part {
  return Part.fromJSON({ text });
}

/** A card's context and its files, in the forms that the peer says it takes. */
export async function cardParts(prompt: string, peer: Peer, setting: DriverSetting): Promise<Part[]> {
  const folder = setting.env.MUSTER_INPUTS ?? "";
  const files: Part[] = [];
  const leftOut: string[] = [];
  let room = SENT_BYTES;
  for (const name of (await readdir(folder, { recursive: true })).sort()) {
    const stats = await stat(join(folder, name));
    if (!stats.isFile()) continue;
    const part = stats.size > room ? null : filePart(name, await readFile(join(folder, name)), peer);
    const why =
      stats.size > room ? `files are limited to ${formatBytes(SENT_BYTES)} in all` : "the peer does not take its type";
    if (part) {
      files.push(part);
      room -= stats.size;
    } else leftOut.push(`The file ${name} was not sent: ${why}.`);
  }
  for (const line of leftOut) await setting.output.note(line);
  const guidance = setting.assignment.card.verifier ? `${GUIDANCE} ${VERDICT}` : GUIDANCE;
  // This host's paths mean nothing to a peer.
  const context = prompt.replaceAll(`${folder}/`, "").replace(/^Workspace: .*\n/m, "");
  return [textPart([context.trimEnd(), ...leftOut, guidance].join("\n\n")), ...files];
}

function filePart(path: string, bytes: Buffer, { card }: Peer): Part | null {
  const isText = isUtf8(bytes) && !bytes.includes(0);
  const mediaType = mime.getType(path) ?? (isText ? "text/plain" : "application/octet-stream");
  const matching = [mediaType, mediaType.replace(/\/.*/, "/*"), "*/*", "file"];
  // Most peers that list text/plain read only text parts, and would drop such a file without a word.
  const modes = card.defaultInputModes.filter((mode) => mode !== "text/plain");
  if (card.defaultInputModes.length === 0 || modes.some((mode) => matching.includes(mode))) {
    return { content: { $case: "raw", value: bytes }, filename: basename(path), mediaType, metadata: undefined };
  }
  return isText ? textPart(`The file ${path}:\n\n${bytes}`) : null;
}
