import { resolve } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { BRANCH_NAME } from "@/lib/model/repositories";
import { type Context, requirePermission } from "@/lib/platform/context";
import type { Board, Card, Repository } from "@/lib/platform/db";
import { isWithin } from "@/lib/platform/system/paths";
import type { NewCard } from "./create-input";
import type { CardChanges } from "./move";
import { loadRepository, requireKnownToActor } from "./repositories/store";

interface Choice {
  columns: CardChanges;
  /** Null for a path, until a host has looked there. */
  repository: Repository | null;
}

/** `origin` is the card whose worker makes this one, or that it is split from. */
export async function chooseWorkspace(
  ctx: Context,
  board: Board,
  input: NewCard,
  { id, origin }: { id: string; origin: Card | null },
): Promise<Choice> {
  const { workspace_path: asked, branch, repo } = input;
  const takesDefault = board.defaultRepo !== null && !input.reference && !asked;
  const kind = input.workspace_kind ?? (repo || takesDefault ? "worktree" : "scratch");
  if (repo && (kind !== "worktree" || asked))
    throw invalid("A card works in a repository or in a workspace of another kind or path: choose one.", "repo");
  if (branch && kind !== "worktree") throw invalid("A branch needs a worktree workspace.", "branch");
  if (branch && !BRANCH_NAME.test(branch))
    throw invalid(`"${branch}" is not a name that a git branch can have.`, "branch");
  if (kind === "scratch") {
    if (asked) throw invalid("A scratch workspace is made by Muster, and takes no path. Use a dir workspace.");
    return { columns: { workspaceKind: kind }, repository: null };
  }
  // A card starts from its branch if that exists, and its hand-offs move it.
  if (branch && !branch.startsWith("wt/")) requirePermission(ctx.actor, ["route"], "name a branch outside wt/");
  if (kind === "dir")
    return {
      columns: { workspaceKind: kind, workspacePath: choosePath(ctx, board, kind, asked, origin) },
      repository: null,
    };

  const columns = { workspaceKind: kind, branchName: branch ?? `wt/${id}` };
  const name = repo ?? (asked ? null : origin?.repoPath ? origin.repoName : board.defaultRepo);
  if (name === null) {
    const repoPath = choosePath(ctx, board, kind, asked ?? origin?.repoPath, origin);
    return { columns: { ...columns, repoPath }, repository: null };
  }
  const repository = await loadRepository(ctx, name);
  const isOrigins = origin?.repoName === name;
  if (!repository.named && !isOrigins) {
    await requireKnownToActor(ctx, name);
    requirePermission(ctx.actor, ["route"], "point a worker at a repository that no admin has added");
  }
  const targetBranch = isOrigins ? origin.targetBranch : null;
  return { columns: { ...(await checkoutOf(ctx, repository, columns.branchName)), targetBranch }, repository };
}

/** The columns of a card that works in a checkout of this repository. */
export async function checkoutOf(ctx: Context, repository: Repository, branchName: string): Promise<CardChanges> {
  const { name: repoName, homeHost: host } = repository;
  const { location } = await ctx.db.direct.get("Place", { repoName, host });
  return { workspaceKind: "worktree", branchName, repoName, repoPath: location };
}

function choosePath(
  ctx: Context,
  board: Board,
  kind: "dir" | "worktree",
  asked: string | null | undefined,
  origin: Card | null,
): string {
  const chosen = asked ?? board.defaultWorkdir;
  if (!chosen) throw invalid(`A ${kind} workspace needs a path, or a default directory on its board.`);
  const path = resolve(chosen);
  if ([ctx.app.home.formerWorkspaces, ...ctx.app.home.workFolders].some((own) => isWithin(own, path))) {
    throw invalid(`${path} is among Muster's own workspaces, which are removed when their cards are archived.`);
  }
  if (kind === "dir" && isWithin(ctx.app.home.root, path))
    throw invalid(`${path} is in Muster's data folder, which is closed to workers.`);
  const offered = [board.defaultWorkdir, origin?.workspacePath, kind === "worktree" && origin?.repoPath];
  if (!offered.some((root) => root && isWithin(root, path))) {
    requirePermission(ctx.actor, ["route"], "point a worker at a directory other than the board's own");
  }
  return path;
}

function invalid(message: string, field = "workspace_path"): Refusal {
  return new Refusal("invalid", message, { field });
}
