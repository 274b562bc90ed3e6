import {
  type Artifact,
  type Message,
  type Part,
  Role,
  type StreamResponse,
  type Task,
  TaskState,
  type TaskStatus,
} from "@a2a-js/sdk";
import { sha256 } from "@/lib/platform/system/random";

const { TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED, TASK_STATE_COMPLETED } = TaskState;
const FAILED = [TaskState.TASK_STATE_FAILED, TaskState.TASK_STATE_REJECTED, TaskState.TASK_STATE_CANCELED];

export type Ending = "result" | "question" | "failure";

export function endingOf(status: TaskStatus | undefined): Ending | null {
  const state = status?.state;
  if (state === TASK_STATE_COMPLETED) return "result";
  if (state === TASK_STATE_INPUT_REQUIRED || state === TASK_STATE_AUTH_REQUIRED) return "question";
  return FAILED.some((failed) => failed === state) ? "failure" : null;
}

export function stateName(status: TaskStatus | undefined): string {
  const name = TaskState[status?.state ?? TaskState.TASK_STATE_UNSPECIFIED] ?? "unknown";
  return name.replace("TASK_STATE_", "").replace("_", "-").toLowerCase();
}

export function textOf(parts: Part[] = []): string {
  return parts
    .map(({ content }) => (content?.$case === "text" ? content.value : ""))
    .filter(Boolean)
    .join("\n");
}

export function digestOf(status: TaskStatus | undefined): string {
  return sha256(
    JSON.stringify([status?.state, status?.timestamp, status?.message?.messageId, textOf(status?.message?.parts)]),
  );
}

/** What is known of a peer's work on one message, from its events and from whole tasks. */
export class Progress {
  taskId: string | null = null;
  contextId: string | null = null;
  status: TaskStatus | undefined;
  artifacts: Artifact[] = [];
  /** The peer's last message, which is where some peers put their answer. */
  lastSaid: Message | undefined;

  /** A task that has just been answered may still show its question, whose digest is `answered`. */
  constructor(private answered: string | null) {}

  get ending(): Ending | null {
    return endingOf(this.status);
  }

  /** Changes whenever the peer shows that it is at work. */
  get mark(): string {
    const parts = this.artifacts.flatMap((artifact) => artifact.parts);
    return `${digestOf(this.status)} ${parts.length} ${textOf(parts).length}`;
  }

  take({ payload }: StreamResponse): void {
    if (!payload || this.ending) return;
    if (payload.$case === "task") {
      this.takeTask(payload.value);
      return;
    }
    this.taskId ??= payload.value.taskId || null;
    this.contextId ??= payload.value.contextId || null;
    if (payload.$case === "statusUpdate") this.setStatus(payload.value.status);
    else if (payload.$case === "artifactUpdate") this.addArtifact(payload.value.artifact, payload.value.append);
    // Once the task has a status, a message from the peer is only a remark on it.
    else if (this.status) this.setStatus({ ...this.status, message: payload.value });
    else this.setStatus({ state: TASK_STATE_COMPLETED, message: payload.value, timestamp: undefined });
  }

  takeTask(task: Task): void {
    this.taskId ??= task.id || null;
    this.contextId ??= task.contextId || null;
    this.setStatus(task.status);
    if (task.artifacts.length > 0) this.artifacts = task.artifacts;
    const last = task.history.at(-1);
    this.lastSaid = last?.role === Role.ROLE_AGENT ? last : undefined;
  }

  setStatus(status: TaskStatus | undefined): void {
    if (this.answered === digestOf(status)) return;
    this.answered = null;
    this.status = status;
  }

  private addArtifact(artifact: Artifact | undefined, append: boolean): void {
    if (!artifact) return;
    const known = this.artifacts.find(({ artifactId }) => artifactId === artifact.artifactId);
    if (!known) this.artifacts.push(artifact);
    else if (append) known.parts.push(...artifact.parts);
    else Object.assign(known, artifact);
  }
}
