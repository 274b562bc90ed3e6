import { buffer } from "node:stream/consumers";
import { Artifact, Task } from "@a2a-js/sdk";
import type { InboundView } from "@/lib/model/views/inbound";
import { sha256 } from "@/lib/platform/system/random";
import { stateName } from "./schemas";
import type { Session } from "./session";

/** For a task's files together. The SDK's client refuses an event over 4 MiB, and base64 adds a third. */
const INLINE_BYTES = 2 * 1024 * 1024;

export function toTask(
  { origin }: Session,
  view: InboundView,
  artifacts: Artifact[] = [],
  historyLength = Infinity,
): Task {
  const { id, board, context_id: contextId, state, words, since } = view;
  const message = (role: string, messageId: string, text: string): object => ({
    messageId,
    taskId: id,
    contextId,
    role,
    parts: [{ text }],
  });
  const said = (text: string, occasion: string): object =>
    message("ROLE_AGENT", `${id}-${sha256(`${occasion}${text}`).slice(0, 12)}`, text);
  const history = view.messages.flatMap((sent) => [
    ...(sent.question === null ? [] : [said(sent.question, sent.id)]),
    message("ROLE_USER", sent.id, sent.excerpt),
  ]);
  const task = Task.fromJSON({
    id,
    contextId,
    status: { state: stateName(state), timestamp: since, message: said(words, `${since}${state}`) },
    history: history.slice(Math.max(0, history.length - historyLength)),
    metadata: { board, url: `${origin}/boards/${board}/cards/${id}` },
  });
  return { ...task, artifacts };
}

/** The summary comes first, because Hermes reads nothing but the first artifact's text. */
export async function toArtifacts(
  session: Session,
  { board, outcome }: InboundView,
  room = INLINE_BYTES,
): Promise<Artifact[]> {
  if (!outcome) return [];
  const artifacts: object[] = [{ artifactId: "summary", name: "Summary", parts: [{ text: outcome.text }] }];
  if (outcome.metadata && Object.keys(outcome.metadata).length > 0) {
    artifacts.push({ artifactId: "metadata", name: "Metadata", parts: [{ data: outcome.metadata }] });
  }
  let left = room;
  for (const { attachment_id, filename, content_type: mediaType, size, sha256 } of outcome.files) {
    const fits = size <= left;
    if (fits) left -= size;
    const content = fits
      ? { raw: await base64Of(session, attachment_id) }
      : { url: `${session.origin}/api/v1/boards/${board}/attachments/${attachment_id}` };
    const parts = [{ ...content, filename, mediaType }];
    artifacts.push({ artifactId: `file-${attachment_id}`, name: filename, parts, metadata: { size, sha256 } });
  }
  return artifacts.map(Artifact.fromJSON);
}

async function base64Of({ client }: Session, attachment_id: number): Promise<string> {
  const { content } = await client.download("attachments.download", { attachment_id });
  return (await buffer(content)).toString("base64");
}
