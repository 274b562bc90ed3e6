import { resolve } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { type Context, requirePermission } from "@/lib/platform/context";
import type { Board, Card } from "@/lib/platform/db";
import { isWithin } from "@/lib/platform/system/paths";
import type { NewCard } from "./create-input";
import type { CardChanges } from "./move";

// Stricter than git's own rules, and never something that git could read as an option.
export const BRANCH_NAME = /^(?!.*(\.\.|\/\/|\/\.|\.lock(\/|$)|[./]$))(?!HEAD$)[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u;

export function chooseWorkspace(
  ctx: Context,
  board: Board,
  { workspace_kind: kind, workspace_path: asked, branch }: NewCard,
  { id, origin }: { id: string; origin: Card | null },
): CardChanges {
  if (branch && kind !== "worktree") throw invalid("A branch needs a worktree workspace.", "branch");
  if (branch && !BRANCH_NAME.test(branch))
    throw invalid(`"${branch}" is not a name that a git branch can have.`, "branch");
  if (kind === "scratch") {
    if (asked) throw invalid("A scratch workspace is made by Muster, and takes no path. Use a dir workspace.");
    return { workspaceKind: kind };
  }
  const chosen = asked ?? (kind === "worktree" ? origin?.repoPath : null) ?? board.defaultWorkdir;
  if (!chosen) throw invalid(`A ${kind} workspace needs a path, or a default directory on its board.`);
  const path = resolve(chosen);
  if (isWithin(ctx.app.home.workspaces, path)) {
    throw invalid(`${path} is among Muster's own workspaces, which are removed when their cards are archived.`);
  }
  const offered = [board.defaultWorkdir, origin?.workspacePath, kind === "worktree" && origin?.repoPath];
  if (!offered.some((root) => root && isWithin(root, path))) {
    requirePermission(ctx.actor, ["route"], "point a worker at a directory other than the board's own");
  }
  // Hand-offs are committed to the branch, so naming one that exists, such as main, would skip review.
  if (branch && !branch.startsWith("wt/")) requirePermission(ctx.actor, ["route"], "name a branch outside wt/");
  if (kind === "dir") return { workspaceKind: kind, workspacePath: path };
  return { workspaceKind: kind, repoPath: path, branchName: branch ?? `wt/${id}` };
}

function invalid(message: string, field = "workspace_path"): Refusal {
  return new Refusal("invalid", message, { field });
}
