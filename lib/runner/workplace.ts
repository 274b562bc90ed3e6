import { chmodSync, lchownSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { AssignmentView } from "@/lib/model/views/runner";
import { Git, prepareWorkspace, prepareWorktree } from "@/lib/platform/workspaces";
import { runEnvironment } from "./environment";
import type { RunnerHost } from "./host";
import { resolveWorkerUser, type WorkerUser } from "./worker-user";

/** Where a run's processes work, as whom, and with what environment. */
export interface Workplace {
  workspace: string;
  inputs: string;
  /** For the driver's own files. */
  ownFolder: string;
  env: Record<string, string>;
  user: WorkerUser | undefined;
  worktree: { git: Git; base: string } | null;
}

export function runFolderOf(host: RunnerHost, assignment: AssignmentView): string {
  return join(host.home.runs, String(assignment.run_id));
}

export async function prepareWorkplace(host: RunnerHost, assignment: AssignmentView): Promise<Workplace> {
  const { board, card, lane, worktree } = assignment;
  const user = lane.config.run_as === null ? undefined : resolveWorkerUser(lane.config.run_as, host.home);
  const inputs = join(runFolderOf(host, assignment), "inputs");
  const ownFolder = join(runFolderOf(host, assignment), "own");
  mkdirSync(ownFolder, { recursive: true });
  handOver(ownFolder, user);
  const envIn = (workspace: string): Record<string, string> =>
    runEnvironment(host, assignment, { workspace, inputs }, user);

  if (worktree) {
    const gitUser = { ...user, env: envIn(worktree.repo) };
    const { path, base } = await prepareWorktree(card.id, worktree, gitUser);
    return {
      workspace: path,
      inputs,
      ownFolder,
      env: envIn(path),
      user,
      worktree: { git: new Git(path, gitUser).as(lane.name), base },
    };
  }
  const workspace = prepareWorkspace(host.home, {
    board,
    card: card.id,
    kind: card.workspace_kind,
    path: card.workspace_path,
  });
  // A dir workspace is someone's own folder, and keeps its owner.
  if (card.workspace_kind === "scratch") handOver(workspace, user);
  return { workspace, inputs, ownFolder, env: envIn(workspace), user, worktree: null };
}

/** Gives a folder that Muster made to the worker's user, and closes it to every other. */
export function handOver(folder: string, user: WorkerUser | undefined, withContents = false): void {
  if (!user) return;
  chmodSync(folder, 0o700);
  const contents = withContents ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  for (const name of [...contents, "."]) lchownSync(join(folder, name), user.uid, user.gid);
}
