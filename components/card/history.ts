import { type CardEventKind, isCardEvent, type KnownEvent, readEvent } from "@/lib/model/events";
import type { CommentView, EventView, RunView } from "@/lib/model/views/history";
import { SENTENCES, type Sentence } from "./sentences";

export interface Entry {
  id: number;
  at: number;
  /** Null when the sentence stands without one. */
  actor: string | null;
  sentence: string;
  /** Free text from the event, when no comment goes with it. */
  detail?: string;
  comment?: CommentView;
  status: EventView["status"];
  /** The run that it happened in. */
  runId: number | null;
  /** The run that starts here. */
  run?: RunView;
}

/** One list of comments and moves. A comment that was given as the reason for a move goes with that move. */
export function historyOf(events: EventView[], comments: CommentView[]): Entry[] {
  const entries: Entry[] = [];
  // Every comment is written together with one `commented` event.
  const unread = comments.values();
  let reason: CommentView | undefined;
  for (const event of events) {
    const entry = tell(event);
    if (!entry) continue;
    const comment = event.kind === "commented" ? unread.next().value : undefined;
    if (comment?.move) {
      reason = comment;
      continue;
    }
    entries.push({ ...entry, comment: comment ?? reason, detail: reason ? undefined : entry.detail });
    reason = undefined;
  }
  return entries;
}

/** Puts each run at the claim that began it. One without a claim, such as an imported one, goes by its time. */
export function withRuns(history: Entry[], runs: RunView[], events: EventView[]): Entry[] {
  const claims = new Map(events.filter(({ kind }) => kind === "claimed").map((event) => [event.run_id, event.id]));
  const begun = new Map(runs.map((run) => [claims.get(run.id), run]));
  const entries: Entry[] = history.map((entry) => ({ ...entry, run: begun.get(entry.id) }));
  for (const run of runs.filter(({ id }) => !claims.has(id))) {
    const { id: runId, started_at: at, claimed_by: actor } = run;
    const next = entries.findIndex((entry) => entry.runId === runId || entry.at > at);
    const entry = { id: -runId, at, actor, sentence: "worked on the card", status: null, runId, run };
    entries.splice(next < 0 ? entries.length : next, 0, entry);
  }
  return entries;
}

/** Null for an event that the page shows elsewhere. */
function tell(event: EventView): Entry | null {
  const { id, kind, actor, payload, created_at: at, status, run_id: runId } = event;
  const detail = [payload?.reason, payload?.error].find((text) => typeof text === "string");
  const entry = { id, at, status, detail, runId };
  const known = readEvent(event);
  // Hermes has kinds of its own, and their names are the best words for them.
  if (!known || !isCardEvent(known)) return { ...entry, actor, sentence: kind.replaceAll("_", " ") };
  // A runner claims on its lane's behalf.
  const words = wordsFor(known, (known.kind === "claimed" && known.payload.lock) || actor, runId);
  return words && { ...entry, ...words };
}

function wordsFor<Kind extends CardEventKind>(
  { kind, payload }: KnownEvent<Kind>,
  actor: string,
  runId: number | null,
): Pick<Entry, "actor" | "sentence"> | null {
  const sentence: Sentence<Kind> = SENTENCES[kind];
  if ("shownIn" in sentence) return null;
  const [doer, wording] = "did" in sentence ? [actor, sentence.did] : [null, sentence.happened];
  return { actor: doer, sentence: typeof wording === "string" ? wording : wording(payload, runId) };
}
