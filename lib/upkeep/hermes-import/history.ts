import type { ForeignRow } from "@/lib/platform/db";
import type { SourceCard } from "./source";
import { digestOf, HERMES, label, type Mapping, name, object, text, time } from "./values";

const OLD_KINDS = new Map([
  ["ready", "promoted"],
  ["priority", "reprioritized"],
  ["spawn_auto_blocked", "gave_up"],
]);

/** Names a row by its content, because Hermes renumbers rows when it upgrades an old file. */
interface Keyed {
  key: string;
}

export interface PastEvent extends Keyed {
  kind: string;
  payload: Mapping | null;
  createdAt: Date;
  runKey: string | undefined;
  actor: string;
}

export interface PastRun extends Keyed {
  lane: string | null;
  status: string;
  outcome: string | null;
  summary: string | null;
  error: string | null;
  metadata: Mapping | null;
  startedAt: Date;
  /** Null while it is open. */
  endedAt: Date | null;
  lastHeartbeatAt: Date | null;
}

interface PastComment extends Keyed {
  author: string;
  body: string;
  createdAt: Date;
}

export interface PastFile extends Keyed {
  filename: string;
  storedPath: string;
  contentType: string | null;
  uploadedBy: string;
  createdAt: Date;
}

export interface History {
  events: PastEvent[];
  runs: PastRun[];
  comments: PastComment[];
  attachments: PastFile[];
}

/** A card's rows, oldest first. One with no readable time gets the card's own. */
export function readHistory(card: SourceCard, createdAt: Date, renamed: ReadonlyMap<string, string>): History {
  const seen = new Map<string, number>();
  const keyed = (part: string, ...content: unknown[]): string => {
    const key = part + digestOf(...content);
    const twins = seen.get(key) ?? 0;
    seen.set(key, twins + 1);
    return twins === 0 ? key : `${key}.${twins}`;
  };
  const when = (row: ForeignRow): Date => time(row.created_at) ?? createdAt;

  const runs = card.runs.map(
    (row): PastRun => ({
      key: keyed("r", time(row.started_at), name(row.profile)),
      lane: name(row.profile),
      status: label(row.status) ?? label(row.outcome) ?? "reclaimed",
      outcome: label(row.outcome),
      summary: text(row.summary),
      error: text(row.error),
      metadata: object(row.metadata),
      startedAt: time(row.started_at) ?? createdAt,
      endedAt: time(row.ended_at) ?? (label(row.outcome) ? (time(row.started_at) ?? createdAt) : null),
      lastHeartbeatAt: time(row.last_heartbeat_at),
    }),
  );
  const runsById = new Map(card.runs.map((row, index) => [text(row.id) ?? "", runs[index]]));

  const events = card.events.map((row): PastEvent => {
    const written = label(row.kind) ?? "unknown";
    const kind = OLD_KINDS.get(written) ?? written;
    const payload = object(text(row.payload)?.replace(/\bt_[\da-f]+\b/g, (id) => renamed.get(id) ?? id));
    const run = row.run_id === null ? undefined : runsById.get(text(row.run_id) ?? "-");
    const creator = kind === "created" ? label(card.task.created_by) : null;
    const actor = label(payload?.author ?? payload?.by ?? payload?.actor) ?? run?.lane ?? creator ?? HERMES;
    const key = keyed("e", time(row.created_at), kind, text(row.payload));
    return { key, kind, payload, createdAt: when(row), runKey: run?.key, actor };
  });

  const comments = card.comments.map((row) => {
    const comment = { author: label(row.author) ?? HERMES, body: text(row.body) ?? "" };
    return { key: keyed("c", time(row.created_at), comment), ...comment, createdAt: when(row) };
  });

  const attachments = card.attachments.map((row) => ({
    key: keyed("a", time(row.created_at), text(row.filename)),
    filename: text(row.filename) ?? "",
    storedPath: text(row.stored_path) ?? "",
    contentType: label(row.content_type),
    uploadedBy: label(row.uploaded_by) ?? HERMES,
    createdAt: when(row),
  }));
  return { events, runs, comments, attachments };
}
