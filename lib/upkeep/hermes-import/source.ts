import { Refusal } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import { ForeignDatabase, type ForeignRow } from "@/lib/platform/db";
import type { Note } from "./notes";
import { digestOf, time } from "./values";

const HISTORY = {
  comments: { table: "task_comments", time: "created_at" },
  runs: { table: "task_runs", time: "started_at" },
  events: { table: "task_events", time: "created_at" },
  attachments: { table: "task_attachments", time: "created_at" },
} as const;
export type Part = keyof typeof HISTORY;
export const PARTS = Object.keys(HISTORY) as Part[];

const KNOWN_TABLES = ["tasks", "task_links", "kanban_notify_subs", ...PARTS.map((part) => HISTORY[part].table)];
const KNOWN_COLUMNS =
  `id title body assignee created_by status priority created_at started_at completed_at workspace_kind
  workspace_path claim_lock claim_expires worker_pid last_heartbeat_at current_run_id tenant idempotency_key result
  max_runtime_seconds skills workflow_template_id current_step_key consecutive_failures last_failure_error
  spawn_failures last_spawn_error max_retries branch_name model_override session_id goal_mode goal_max_turns project_id
  block_kind block_recurrences provider_override reasoning_effort completion_contract worker_started_at`.split(/\s+/);

export type SourceCard = { id: string; task: ForeignRow } & Record<Part, ForeignRow[]>;

/** One board's database, as of one moment. Columns are found by name, since Hermes keeps no schema version. */
export class Source {
  private readonly tables: string[];
  /** Of the cards, oldest first. */
  readonly ids: string[];

  private constructor(private readonly db: ForeignDatabase) {
    this.tables = db.tables();
    const rows = this.rows("tasks", "SELECT id FROM tasks WHERE typeof(id) = 'text' ORDER BY created_at, rowid");
    this.ids = [...new Set(rows.map(({ id }) => String(id)))].filter((id) => /^[^\p{Cc}\uFFFD]+$/u.test(id));
    for (const { table } of Object.values(HISTORY)) {
      if (this.tables.includes(table)) db.exec(`CREATE INDEX IF NOT EXISTS muster_${table} ON ${table} (task_id)`);
    }
  }

  /** With no file, the board is empty. */
  static async open(file: string | null, scratch: string): Promise<Source> {
    if (file === null) return new Source(ForeignDatabase.empty());
    const db = await ForeignDatabase.copy(file, scratch);
    try {
      // Hermes makes the file before its tables.
      if (db.tables().length > 0) requireHermesSchema(db, file);
      return new Source(db);
    } catch (error) {
      db.close();
      throw error;
    }
  }

  count(what: Part | "cards" | "links"): number {
    if (what === "links") return this.links().length;
    const table = what === "cards" ? "tasks" : HISTORY[what].table;
    return Number(this.rows(table, `SELECT count(*) AS n FROM ${table}`)[0]?.n ?? 0);
  }

  task(id: string): ForeignRow {
    return this.db.all("SELECT * FROM tasks WHERE id = ?", id)[0] ?? {};
  }

  card(id: string): SourceCard {
    const part = (name: Part): ForeignRow[] => {
      const { table, time } = HISTORY[name];
      return this.rows(table, `SELECT * FROM ${table} WHERE task_id = ? ORDER BY ${time}, rowid`, id);
    };
    const history = { comments: part("comments"), runs: part("runs"), events: part("events") };
    return { id, task: this.task(id), ...history, attachments: part("attachments") };
  }

  links(): [parent: string, child: string][] {
    const rows = this.rows("task_links", "SELECT DISTINCT parent_id, child_id FROM task_links");
    return rows.map((row) => [String(row.parent_id), String(row.child_id)]);
  }

  statusOf(id: string): string {
    return String(this.db.all("SELECT status FROM tasks WHERE id = ?", id)[0]?.status);
  }

  subscriptions(): ForeignRow[] {
    return this.rows("kanban_notify_subs", "SELECT * FROM kanban_notify_subs");
  }

  /** The event at this row, or the newest. Two homes that began as one differ in it. */
  landmark(row?: number): { row: number; digest: string } | null {
    const sql = `SELECT rowid AS row, typeof(id) AS type, task_id, created_at FROM task_events
      WHERE rowid = coalesce(?, (SELECT max(rowid) FROM task_events))`;
    const [event] = this.rows("task_events", sql, row ?? null);
    // Only integer ids are never used twice.
    if (event?.type !== "integer") return null;
    return { row: Number(event.row), digest: digestOf(event.task_id, time(event.created_at)) };
  }

  /** Names what belongs to no card, and what forks of Hermes have added. */
  noteLeftovers(note: Note): void {
    const nameless = this.count("cards") - this.ids.length;
    if (nameless > 0) note("left_out", `${plural(nameless, "card")} with no usable id.`);
    for (const { table } of Object.values(HISTORY)) {
      const sql = `SELECT count(*) AS n FROM ${table} WHERE NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id = task_id)`;
      const strays = Number(this.rows(table, sql)[0]?.n ?? 0);
      if (strays > 0) note("left_out", `${plural(strays, "row")} in ${table}, of cards that the board does not have.`);
    }
    for (const table of this.tables.filter((name) => !KNOWN_TABLES.includes(name))) {
      note("left_out", `The table ${table}, which Muster has no place for.`);
    }
    for (const column of this.db.columns("tasks").filter((name) => !KNOWN_COLUMNS.includes(name))) {
      note("left_out", `The column tasks.${column}, which Muster has no place for.`);
    }
  }

  close(): void {
    this.db.close();
  }

  private rows(table: string, sql: string, ...values: unknown[]): ForeignRow[] {
    return this.tables.includes(table) ? this.db.all(sql, ...values) : [];
  }
}

function requireHermesSchema(db: ForeignDatabase, file: string): void {
  const needed: [string, string[]][] = [
    ["tasks", ["id", "title", "status", "created_at"]],
    ["task_links", ["parent_id", "child_id"]],
    ...Object.values(HISTORY).map(({ table, time }): [string, string[]] => [table, ["id", "task_id", time]]),
  ];
  for (const [table, columns] of needed) {
    const found = db.columns(table);
    const missing = columns.find((column) => !found.includes(column));
    if (missing && (table === "tasks" || found.length > 0)) {
      throw new Refusal("invalid", `${file} is no Hermes board: it has no column ${table}.${missing}.`);
    }
  }
}
