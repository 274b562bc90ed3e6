import { join } from "node:path";
import { Hermes } from "@/bench/hermes/hermes";
import { bulkLoad, type Insert } from "./loader";
import { type PlannedCard, planBoard } from "./plan";

/** Makes a Hermes home: Hermes writes the schema, and the planned cards are loaded into it. */
export async function generateHermesBoard(folder: string, size: number): Promise<void> {
  await new Hermes(folder).init();
  bulkLoad(join(folder, "kanban.db"), (insert) => {
    for (const card of planBoard(size, Date.now())) insertTask(insert, card);
  });
}

function insertTask(insert: Insert, card: PlannedCard): void {
  const { id, status, title, body, assignee, tenant, priority, parent, createdAt, run } = card;
  const event = (kind: string, at: number, run_id: number | null, payload: object): number =>
    insert("task_events", { task_id: id, run_id, kind, payload: JSON.stringify(payload), created_at: seconds(at) });
  insert("tasks", {
    id,
    title,
    body,
    assignee,
    status,
    priority,
    tenant,
    created_by: "owner",
    created_at: seconds(createdAt),
    started_at: run && seconds(run.startedAt),
    completed_at: run && status === "done" ? seconds(run.endedAt) : null,
  });
  if (parent) insert("task_links", { parent_id: parent, child_id: id });
  event("created", createdAt, null, { assignee, parents: parent ? [parent] : [], tenant });
  if (!run) return;

  const { startedAt, endedAt, summary } = run;
  const outcome = status === "done" ? "completed" : "blocked";
  const times = { started_at: seconds(startedAt), ended_at: seconds(endedAt) };
  const runId = insert("task_runs", { task_id: id, profile: assignee, status, ...times, outcome, summary });
  event("claimed", startedAt, runId, { lock: "owner", run_id: runId });
  event(outcome, endedAt, runId, status === "done" ? { result_len: 0, summary } : { reason: summary });
  if (status === "blocked") {
    insert("task_comments", { task_id: id, author: "owner", body: summary, created_at: seconds(endedAt) });
  }
}

function seconds(milliseconds: number): number {
  return Math.floor(milliseconds / 1000);
}
