import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { cardJson } from "@/lib/model/json-columns";
import { LIMITS } from "@/lib/model/limits";
import { BRANCH_NAME } from "@/lib/model/repositories";
import { EFFORTS } from "@/lib/model/statuses";
import type { Card, ForeignRow } from "@/lib/platform/db";
import { isWithin } from "@/lib/platform/system/paths";
import { type Standing, standingOf } from "./card-state";
import { type History, readHistory } from "./history";
import { idHere } from "./ids";
import type { Note } from "./notes";
import type { BoardImport } from "./session";
import { digestOf, HERMES, keyOf, label, name, parsed, text, time, whole } from "./values";

type Workspace = Pick<Card, "workspaceKind" | "workspacePath" | "repoPath" | "branchName">;
type Compared = Pick<Card, "status" | "title" | "body" | "assignee" | "priority" | "result" | "holdReason">;
type Dated = Pick<Card, "id" | "boardSlug" | "createdAt" | "updatedAt" | "statusSince" | "createdBy" | "createdByKey">;

/** A card of the source, in Muster's terms. */
export interface Draft extends History {
  sourceId: string;
  card: Partial<Card> & Compared & Dated & Standing;
  wasRunning: boolean;
  /** Reported only if the card is written. */
  notes: Parameters<Note>[];
}

export function draftCard(job: BoardImport, sourceId: string): Draft {
  const rows = job.source.card(sourceId);
  const { task } = rows;
  const id = idHere(job, sourceId);
  const notes: Draft["notes"] = [];
  const note: Note = (...one) => notes.push(one);
  /** Reads a column, and says so if it holds something else than it should. */
  const column = <Value>(key: string, read: (value: unknown) => Value | null | undefined): Value | null => {
    const value = read(task[key]) ?? null;
    const written = label(task[key], 60);
    if (value === null && written) note("left_out", `Its ${key} "${written}", which is not a value that it can have.`);
    return value;
  };

  const createdAt = column("created_at", time) ?? time(rows.events[0]?.created_at) ?? new Date(0);
  const history = readHistory(rows, createdAt, job.renamed);
  const standing = standingOf(task, history, note);
  const finished = standing.status === "done" || standing.status === "archived";
  const startedAt = column("started_at", time);
  const completed = finished ? column("completed_at", time) : null;
  const updatedAt = history.events.at(-1)?.createdAt ?? completed ?? startedAt ?? createdAt;
  const createdBy = label(task.created_by) ?? HERMES;
  const card = {
    id,
    boardSlug: job.slug,
    ...wording(task, note),
    ...standing,
    ...workspaceOf(job, task, { id, finished }, note),
    assignee: name(task.assignee),
    priority: column("priority", whole) ?? 0,
    tenant: label(task.tenant),
    result: text(task.result),
    createdAt,
    updatedAt,
    statusSince: updatedAt,
    startedAt,
    completedAt: standing.status === "done" ? (completed ?? updatedAt) : completed,
    createdBy,
    createdByKey: keyOf(createdBy),
    // In Hermes an archived card gives its key up.
    idempotencyKey: standing.status === "archived" ? null : text(task.idempotency_key) || null,
    skills: column("skills", skillsOf),
    maxRetries: column("max_retries", (value) => whole(value, 0)),
    maxRuntimeSeconds: column("max_runtime_seconds", (value) => whole(value, 1)),
    goalMode: Boolean(whole(task.goal_mode)),
    goalMaxTurns: column("goal_max_turns", (value) => whole(value, 1)),
    completionContract: label(task.completion_contract),
    modelOverride: label(task.model_override),
    providerOverride: label(task.provider_override),
    reasoningEffort: column("reasoning_effort", (value) => EFFORTS.find((effort) => effort === value)),
    projectId: label(task.project_id),
    sessionId: label(task.session_id),
    workflowTemplateId: label(task.workflow_template_id),
    currentStepKey: label(task.current_step_key),
  };
  return { sourceId, card, ...history, wasRunning: name(task.status) === "running", notes };
}

/** Todo counts as ready, because each side moves a card between the two by itself. */
export function stateDigest({ status, title, body, assignee, priority, result, holdReason }: Compared): string {
  return digestOf(status === "todo" ? "ready" : status, title, body, assignee, priority, result, holdReason);
}

function wording(task: ForeignRow, note: Note): Pick<Card, "title" | "body"> {
  const title = text(task.title) ?? "";
  const body = text(task.body);
  if (field.title.safeParse(title).success) return { title, body };
  if (title.trim() === "") {
    note("changed", "It had no title.");
    return { title: "Untitled", body };
  }
  note("changed", "Its title is over the limit, so the whole of it now opens the body.");
  return { title: clip(title, LIMITS.titleCharacters), body: body ? `${title}\n\n${body}` : title };
}

function skillsOf(value: unknown): string | null {
  const skills = parsed(value);
  return Array.isArray(skills) ? cardJson.skills.write(skills.flatMap((skill) => label(skill) || [])) : null;
}

function workspaceOf(
  job: BoardImport,
  task: ForeignRow,
  { id, finished }: { id: string; finished: boolean },
  note: Note,
): Workspace {
  const kind = name(task.workspace_kind) ?? "scratch";
  const workspacePath = field.absolutePath.safeParse(text(task.workspace_path)).data ?? null;
  const branch = label(task.branch_name);
  const branchName = branch && BRANCH_NAME.test(branch) ? branch : null;
  if (branch && !branchName) note("left_out", `Its branch "${branch}", which is not a name that a branch can have.`);
  const stored = { workspaceKind: kind, workspacePath, branchName, repoPath: null };
  if (kind === "scratch" || (finished && (kind === "dir" || kind === "worktree"))) return stored;

  // Once Hermes has made a worktree, the card names that, and no longer its repository.
  const path =
    kind === "worktree" ? (workspacePath?.replace(/\/\.worktrees\/[^/]+\/?$/, "") ?? job.workdir) : workspacePath;
  if (
    !path ||
    (kind !== "dir" && kind !== "worktree") ||
    job.app.home.workFolders.some((own) => isWithin(own, resolve(path)))
  ) {
    note("changed", `Its ${kind} workspace has no path that Muster can use, so it gets a scratch one.`);
    return { ...stored, workspaceKind: "scratch", workspacePath: null };
  }
  if (!existsSync(path)) note("check", `It works in ${path}, which is not on this server.`);
  if (kind === "dir") return stored;
  // Under its own id, the card takes over the files of that worktree. Under another, it starts from its branch.
  const madeFor = workspacePath && path !== workspacePath ? basename(workspacePath) : id;
  if (madeFor !== id) {
    note("check", `Commit what is in ${workspacePath} and remove that worktree, so that Muster can use its branch.`);
  }
  return { ...stored, repoPath: path, branchName: branchName ?? `wt/${BRANCH_NAME.test(madeFor) ? madeFor : id}` };
}
