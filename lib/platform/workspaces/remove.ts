import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import { removeScratch } from "./folders";
import { removeWorktree } from "./worktree";

interface SpentWorkspace {
  board: string;
  card: string;
  worktree: { repo: string; branch: string } | null;
}

/** Removes an archived card's workspace if that loses nothing, and says whether it did. */
export async function removeWorkspace(home: Home, env: Environment, spent: SpentWorkspace): Promise<boolean> {
  if (!spent.worktree) return removeScratch(home, spent);
  // A worktree stays unless git can show that removing it loses nothing.
  return removeWorktree(spent.card, spent.worktree, { PATH: env.PATH }).catch(() => false);
}
