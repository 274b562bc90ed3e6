import { resolve } from "node:path";
import { type Context, requirePermission } from "@/lib/core";
import type { Board, Card } from "@/lib/db";
import { Refusal } from "@/lib/model/errors";
import { isWithin } from "@/lib/system/paths";
import type { NewCard } from "./create-input";

export function chooseWorkspace(
  ctx: Context,
  board: Board,
  { workspace_kind: kind, workspace_path: asked }: NewCard,
  origin: Card | null,
): Pick<Card, "workspaceKind" | "workspacePath"> {
  if (kind === "scratch") {
    if (asked) throw invalid("A scratch workspace is made by Muster, and takes no path. Use a dir workspace.");
    return { workspaceKind: kind, workspacePath: null };
  }
  const chosen = asked ?? board.defaultWorkdir;
  if (!chosen) throw invalid(`A ${kind} workspace needs a path, or a default directory on its board.`);
  const path = resolve(chosen);
  if (isWithin(ctx.app.home.workspaces, path)) {
    throw invalid(`${path} is among Muster's own workspaces, which are removed when their cards are archived.`);
  }
  const offered = [board.defaultWorkdir, origin?.workspacePath].some((root) => root && isWithin(root, path));
  if (!offered) requirePermission(ctx.actor, ["route"], "point a worker at a directory other than the board's own");
  return { workspaceKind: kind, workspacePath: path };
}

function invalid(message: string): Refusal {
  return new Refusal("invalid", message, { field: "workspace_path" });
}
