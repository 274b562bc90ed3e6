import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import { tempFolder } from "@/lib/testing/world";

export const THEN = 1_750_000_000;

type Row = Record<string, unknown>;

const TASK_COLUMNS = `id TEXT PRIMARY KEY, title TEXT, body TEXT, assignee TEXT, status TEXT, priority INTEGER,
  created_by TEXT, created_at INTEGER, started_at INTEGER, completed_at INTEGER, workspace_kind TEXT,
  workspace_path TEXT, worker_pid INTEGER, tenant TEXT, result TEXT, idempotency_key TEXT, skills TEXT`;

/** The old one has the first names of the failure columns, text ids, and no runs or attachments. */
function schema(old: boolean) {
  const id = old ? "id TEXT" : "id INTEGER PRIMARY KEY AUTOINCREMENT";
  const failures = old
    ? "spawn_failures INTEGER, last_spawn_error TEXT"
    : "consecutive_failures INTEGER, last_failure_error TEXT, branch_name TEXT, block_kind TEXT, max_retries INTEGER";
  const common = `CREATE TABLE tasks (${TASK_COLUMNS}, ${failures});
    CREATE TABLE task_links (parent_id TEXT, child_id TEXT);
    CREATE TABLE task_comments (${id}, task_id TEXT, author TEXT, body TEXT, created_at INTEGER);
    CREATE TABLE task_events (${id}, task_id TEXT, ${old ? "" : "run_id INTEGER,"} kind TEXT, payload TEXT,
      created_at INTEGER);`;
  if (old) return common;
  return `${common}
    CREATE TABLE task_runs (${id}, task_id TEXT, profile TEXT, status TEXT, outcome TEXT, summary TEXT, error TEXT,
      metadata TEXT, worker_pid INTEGER, started_at INTEGER, ended_at INTEGER);
    CREATE TABLE task_attachments (${id}, task_id TEXT, filename TEXT, stored_path TEXT, content_type TEXT,
      uploaded_by TEXT, created_at INTEGER);`;
}

/** A Hermes home. Its boards stay open, so what is written to them is still in their WAL. */
export function createHermesHome() {
  const root = tempFolder();
  const write = (path: string, content: string | Buffer) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  };

  function board(slug = "default", { old = false } = {}) {
    const path = slug === "default" ? "kanban.db" : `kanban/boards/${slug}/kanban.db`;
    write(path, "");
    const db = new Sqlite(join(root, path));
    onTestFinished(() => void db.close());
    db.exec(`PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; ${schema(old)}`);
    let now = THEN;
    const insert = (table: string, row: Row) => {
      const marks = Object.keys(row).map(() => "?");
      const sql = `INSERT INTO ${table} (${Object.keys(row)}) VALUES (${marks})`;
      return Number(db.prepare(sql).run(...Object.values(row)).lastInsertRowid);
    };
    const event = (task_id: string, kind: string, payload?: Row, more: Row = {}) =>
      insert("task_events", { task_id, kind, payload: JSON.stringify(payload) ?? null, created_at: now++, ...more });
    return {
      db,
      insert,
      event,
      card(id: string, row: Row = {}) {
        insert("tasks", { id, title: id, status: "ready", assignee: "writer", created_at: now++, ...row });
        event(id, "created", { status: "ready" });
      },
      link: (parent_id: string, child_id: string) => insert("task_links", { parent_id, child_id }),
      comment: (task_id: string, body: string) =>
        insert("task_comments", { task_id, author: "user", body, created_at: now++ }),
      run: (task_id: string, row: Row) =>
        insert("task_runs", { task_id, profile: "writer", started_at: now++, ended_at: now++, ...row }),
      attach: (task_id: string, filename: string, stored_path = `/old/kanban/attachments/${task_id}/${filename}`) =>
        insert("task_attachments", { task_id, filename, stored_path, created_at: now++ }),
    };
  }
  return { root, write, board };
}
