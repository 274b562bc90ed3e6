import { isUtf8 } from "node:buffer";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Part } from "@a2a-js/sdk";
import mime from "mime";
import { formatBytes, plural } from "@/lib/model/format";
import { WHOLE_CONTEXT_FILE } from "@/lib/model/guidance";
import type { PeerTaskView } from "@/lib/model/views/peer-task";
import type { Peer } from "@/lib/platform/net/a2a/connect";
import type { DriverSetting } from "@/lib/runner/driver";

/** Files travel inside the message, since a peer cannot fetch them from the board. */
const SENT_BYTES = 10 * 1024 * 1024;

const LISTED_UNSENT = 50;

const GUIDANCE = "Do the work on this card. Your answer and artifacts are its hand-off. Ask if you lack something.";
const NO_ANSWER = "No answer was given. Go on as you think best.";
const VERDICT = 'This card is a check. End your answer with the line "Verdict: pass" or "Verdict: fail".';

export function textPart(text: string): Part {
  return Part.fromJSON({ text });
}

interface Parcelled {
  parts: Part[];
  /** A sentence for each input that the peer does not get. */
  unsent: string[];
}

/** A card's context and its files, in the forms that the peer says it takes. */
export async function cardParts(
  prompt: string,
  peer: Peer,
  setting: DriverSetting,
  known: PeerTaskView,
): Promise<Part[]> {
  const { parts, unsent } = await inputsFor(peer, setting, known);
  for (const line of unsent) await setting.output.note(line);
  const guidance = setting.assignment.card.verifier ? `${GUIDANCE} ${VERDICT}` : GUIDANCE;
  // This host's paths mean nothing to a peer.
  const context = prompt.replaceAll(`${setting.env.MUSTER_INPUTS}/`, "").replace(/^Workspace: .*\n/m, "");
  return [textPart([context.trimEnd(), ...unsent, guidance].join("\n\n")), ...parts];
}

/** The answer to the peer's question, with the files that came with it. */
export async function answerParts(peer: Peer, setting: DriverSetting, known: PeerTaskView): Promise<Part[]> {
  const added = known.new_files.map((name) => join(setting.assignment.card.id, name));
  const { parts, unsent } = await inputsFor(peer, setting, known, added);
  for (const line of unsent) await setting.output.note(line);
  return [textPart([known.comments.join("\n\n") || NO_ANSWER, ...unsent].join("\n\n")), ...parts];
}

/** The peer's own earlier files go last, and it is not said to lack them. */
export async function inputsFor(
  peer: Peer,
  { env, assignment }: DriverSetting,
  { own_files: own }: PeerTaskView,
  only?: string[],
): Promise<Parcelled> {
  const folder = env.MUSTER_INPUTS ?? "";
  const isOwn = (path: string): boolean =>
    dirname(path).startsWith(assignment.card.id) && own.some(({ filename }) => filename === basename(path));
  const rank = (path: string): number => (path === WHOLE_CONTEXT_FILE ? 0 : isOwn(path) ? 2 : 1);
  const paths = (await readdir(folder, { recursive: true })).sort().sort((a, b) => rank(a) - rank(b));
  const uses = new Map<string, number>();
  for (const path of paths) if (!isOwn(path)) uses.set(basename(path), (uses.get(basename(path)) ?? 0) + 1);
  const parts: Part[] = [];
  const unsent: string[] = [];
  let room = SENT_BYTES;
  for (const path of paths.filter((one) => only?.includes(one) ?? true)) {
    const stats = await stat(join(folder, path));
    if (!stats.isFile()) continue;
    const isAlone = isOwn(path)
      ? dirname(path) === assignment.card.id && !uses.has(basename(path))
      : uses.get(basename(path)) === 1;
    const filename = isAlone ? basename(path) : path.replace("/", "-");
    const part = stats.size > room ? null : filePart({ path, filename }, await readFile(join(folder, path)), peer);
    const why =
      stats.size > room ? `files are limited to ${formatBytes(SENT_BYTES)} in all` : "the peer does not take its type";
    if (part) {
      parts.push(part);
      room -= stats.size;
    } else if (!isOwn(path)) unsent.push(`The file ${path} was not sent: ${why}.`);
  }
  const more = unsent.splice(LISTED_UNSENT).length;
  return { parts, unsent: more > 0 ? [...unsent, `${plural(more, "more file")} could not be sent either.`] : unsent };
}

function filePart({ path, filename }: { path: string; filename: string }, bytes: Buffer, { card }: Peer): Part | null {
  const isText = isUtf8(bytes) && !bytes.includes(0);
  const mediaType = mime.getType(path) ?? (isText ? "text/plain" : "application/octet-stream");
  const matching = [mediaType, mediaType.replace(/\/.*/, "/*"), "*/*", "file"];
  // Most peers that list text/plain read only text parts, and would drop such a file without a word.
  const modes = card.defaultInputModes.filter((mode) => mode !== "text/plain");
  if (card.defaultInputModes.length === 0 || modes.some((mode) => matching.includes(mode))) {
    return { content: { $case: "raw", value: bytes }, filename, mediaType, metadata: undefined };
  }
  return isText ? textPart(`The file ${path}:\n\n${bytes}`) : null;
}
