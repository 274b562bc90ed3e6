import { existsSync } from "node:fs";
import { join } from "node:path";
import type { GateResult, GateSpec } from "@/lib/model/checks";
import type { Home } from "@/lib/platform/system/home";
import {
  Checkout,
  copyDependencies,
  type Git,
  type GitUser,
  gitIn,
  innerWorktree,
  listFiles,
  merelyUnconverted,
  passTo,
  removeFolder,
  type Store,
  showTarget,
  type Target,
} from "@/lib/platform/workspaces";
import { runCommand } from "../gates";
import type { RunLink } from "../run-link";
import { admitStore } from "../run-sandbox";
import { type Setting, settingIn } from "../workplace";
import { checkoutPath } from "./card-checkout";
import { setUp } from "./set-up";

export interface Vouching {
  store: Store;
  commit: string;
  branch: string;
  target: Target;
  gates: GateSpec[];
  /** Is given the clean checkout, unless the gate ran in the workspace. */
  afterGate?(checkout?: string): Promise<void>;
}

export interface Vouched {
  results: GateResult[];
  /** Why the results do not vouch for the commit. */
  problem?: string;
}

/** Where a card's gates run. */
export function checkPaths(home: Home, card: string): [handoff: string, landing: string] {
  return [join(home.checks, card), join(home.checks, `${card}-landing`)];
}

/**
 * Runs gates in order on a clean checkout of a commit, up to the first that fails, so that they see that commit and
 * nothing else. A probe runs in the worker's own workspace. Null if the run was stopped meanwhile.
 */
export async function vouchFor(
  link: RunLink,
  { store, commit, branch, target, gates, afterGate }: Vouching,
): Promise<Vouched | null> {
  const { host, assignment, output } = link;
  const card = assignment.card.id;
  const workspace = checkoutPath(host.home, { board: assignment.board, card });
  const path = checkPaths(host.home, card)[assignment.subject === "landing" ? 1 : 0];
  const settingAt = async (folder: string): Promise<Setting> => {
    const setting = await settingIn(link, folder);
    return { ...setting, env: { ...setting.env, MUSTER_TARGET_BRANCH: target.branch } };
  };
  const clean = await settingAt(path);
  admitStore(clean.sandbox, store);
  const userIn = ({ user: who, env, launcher }: Setting): GitUser => ({ ...who, env, launcher });
  const user = userIn(clean);
  const checkout = new Checkout(store, path, { branch, target: target.branch, author: "Muster", user });
  const results: GateResult[] = [];
  try {
    if (gates.some(({ probe }) => !probe)) {
      await store.fillLfs(commit, null);
      for (const note of await checkout.create(commit)) await output.note(note);
      await showTarget(checkout, target);
      const failure = await setUp(link, checkout, clean);
      if (failure) return failure === "stopped" ? null : { results, ...failure };
      const installed = [workspace, innerWorktree(store.place, card)].find((folder) => folder && existsSync(folder));
      if (store.brief.setup === null && installed) {
        // A reviewer's lane may have had the workspace last.
        if (installed === workspace) passTo(user, workspace);
        await borrowPackages(link, gitIn(installed, { ...user, launcher: clean.sandbox.in(installed, path) }), path);
      }
    }
    for (const gate of gates) {
      const setting = gate.probe ? await settingAt(workspace) : clean;
      const result = await runCommand(link, setting, gate, "Gate");
      if (!result) return null;
      results.push(result);
      await afterGate?.(gate.probe ? undefined : path);
      const changed = await changedSince(gitIn(setting.workspace, userIn(setting)), commit);
      if (changed.length > 0) return { results, problem: describeChange(gate, changed) };
      if (result.exit_code !== 0) break;
    }
    return { results };
  } finally {
    for (const suffix of ["", ".made", ".draft"])
      await removeFolder(path + suffix).catch(link.warn("could not remove a checkout"));
  }
}

/** With no set-up command, the packages that the worker installed are the only ones to be had. */
async function borrowPackages({ output }: RunLink, from: Git, to: string): Promise<void> {
  const folders = await copyDependencies(from, to).catch(() => []);
  if (folders.length > 0)
    await output.note(`The repository has no set-up command, so the gates get the worker's ${listFiles(folders)}`);
}

async function changedSince(git: Git, commit: string): Promise<string[]> {
  const committed = await git.answer("diff", "--name-only", "-z", commit, "HEAD", "--");
  if (committed === null) return [".git"];
  const inFiles = await git.lines("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no");
  const untouched = inFiles.length > 0 ? (await merelyUnconverted(git)).map(({ path }) => ` M ${path}`) : [];
  const changed = inFiles.filter((entry) => !untouched.includes(entry)).map((entry) => entry.slice(3));
  return [...new Set([...committed.split("\0").filter(Boolean), ...changed])];
}

function describeChange({ command }: GateSpec, files: string[]): string {
  return `A gate changed ${listFiles(files)}, so it did not check the commit that would be delivered. Run it in your workspace, keep what it changes, and hand off again: ${command}`;
}
