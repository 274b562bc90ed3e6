import { chmodSync, lchownSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { AssignmentView } from "@/lib/model/views/runner";
import type { Launcher, Sandbox } from "@/lib/platform/confinement";
import { prepareWorkspace } from "@/lib/platform/workspaces";
import { requireFitFolder } from "./dir-workspace";
import { runEnvironment } from "./environment";
import type { RunnerHost } from "./host";
import { CardCheckout, checkoutPath } from "./repositories/card-checkout";
import type { Patience } from "./repositories/supply";
import type { RunLink } from "./run-link";
import { openSandbox } from "./run-sandbox";
import { resolveWorkerUser, type WorkerUser } from "./worker-user";

/** Where a run's processes work, as whom, and with what environment. */
export interface Workplace {
  workspace: string;
  inputs: string;
  /** For the driver's own files. */
  ownFolder: string;
  env: Record<string, string>;
  user: WorkerUser | undefined;
  sandbox: Sandbox;
  /** Confines a process so that, of all the cards' folders, it has this one. */
  launcher: Launcher;
  checkout: CardCheckout | null;
}

export function runFolderOf(host: RunnerHost, assignment: AssignmentView): string {
  return join(host.home.runs, String(assignment.run_id));
}

export type Setting = Pick<Workplace, "workspace" | "env" | "user" | "sandbox" | "launcher">;

/** As whom, how confined, and with what environment a run's processes work in a folder. */
export async function settingIn(link: RunLink, workspace: string): Promise<Setting> {
  const { host, assignment } = link;
  const { run_as: name } = assignment.lane.config;
  const user = name === null ? undefined : resolveWorkerUser(name, host.home);
  const env = runEnvironment(host, assignment, { workspace, inputs: inputsOf(host, assignment) }, user);
  link.sandbox ??= openSandbox(link, { runFolder: runFolderOf(host, assignment), env, user });
  const sandbox = await link.sandbox;
  const { board, card } = assignment;
  const folders = {
    // A path that a card gives opens nothing of Muster's, so it is not among these.
    dir: [],
    worktree: [workspace, `${workspace}.draft`],
    // What an earlier release's worker installed there may hold the old path.
    scratch: [workspace, join(host.home.formerWorkspaces, board, card.id)],
  }[card.workspace_kind];
  const confine = sandbox.in(...(folders ?? [workspace]));
  const launcher: Launcher = (...launch) => {
    // The folder may have become a link since the last start.
    requireFitFolder(link);
    return confine(...launch);
  };
  return { workspace, env: { ...env, ...sandbox.env }, user, sandbox, launcher };
}

function inputsOf(host: RunnerHost, assignment: AssignmentView): string {
  return join(runFolderOf(host, assignment), "inputs");
}

export async function prepareWorkplace(link: RunLink): Promise<Workplace> {
  const { host, assignment } = link;
  const { board, card, lane, worktree } = assignment;
  const folders = { inputs: inputsOf(host, assignment), ownFolder: join(runFolderOf(host, assignment), "own") };
  const path = worktree
    ? checkoutPath(host.home, { board, card: card.id })
    : prepareWorkspace(host.home, { board, card: card.id, kind: card.workspace_kind, path: card.workspace_path });
  const setting = await settingIn(link, path);
  const { user, env, launcher } = setting;
  mkdirSync(folders.ownFolder, { recursive: true });
  handOver(folders.ownFolder, user);
  // A dir workspace is someone's own folder, and keeps its owner.
  if (card.workspace_kind === "scratch") handOver(path, user);
  if (!worktree) return { ...setting, ...folders, checkout: null };
  const patience: Patience = (work) => link.untilStopped(work);
  const request = { board, card: card.id, worktree, author: lane.name, user: { ...user, env, launcher }, patience };
  const checkout = await CardCheckout.open(host, {
    ...request,
    secrets: link.output.redactor,
    sandbox: setting.sandbox,
  });
  const branches = { MUSTER_BRANCH: checkout.checkout.branch, MUSTER_TARGET_BRANCH: checkout.target.branch };
  return { ...setting, ...folders, env: { ...env, ...branches }, checkout };
}

/** Gives a folder that Muster made to the worker's user, and closes it to every other. */
export function handOver(folder: string, user: WorkerUser | undefined, withContents = false): void {
  if (!user) return;
  chmodSync(folder, 0o700);
  const contents = withContents ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  for (const name of [...contents, "."]) lchownSync(join(folder, name), user.uid, user.gid);
}
