import type { Output } from "@/lib/api/operations/types";
import {
  dropBranch,
  innerWorktree,
  Place,
  removeCheckout,
  removeFolder,
  removeInnerWorktree,
  Store,
} from "@/lib/platform/workspaces";
import type { RunnerHost } from "../host";
import { checkoutPath } from "./card-checkout";
import { checkPaths } from "./vouch";

type Spent = Output<"runner.spentWorkspaces">[number];

/** Removes an archived card's checkout if that loses nothing, and says whether it did. */
export async function clearCheckout(
  host: RunnerHost,
  spent: Spent,
  worktree: NonNullable<Spent["worktree"]>,
): Promise<boolean> {
  const { home } = host;
  const { repo, repository, branch, target } = worktree;
  const [check] = checkPaths(home, spent.card);
  await removeFolder(check);
  if (await removeCheckout(checkoutPath(home, spent), host, repository?.copy ?? [])) {
    if (repository && target !== null && branch === `wt/${spent.card}`)
      await dropBranch(await Store.open(host, repository), branch, target);
    return true;
  }
  const place = await Place.open(repository?.location ?? repo, host).catch(() => null);
  const inner = innerWorktree(place, spent.card);
  return place !== null && inner !== null && removeInnerWorktree(place, inner, spent.card);
}
