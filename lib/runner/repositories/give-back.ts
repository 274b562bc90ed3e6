import { messageOf } from "@/lib/model/errors";
import { isShortage } from "@/lib/platform/system/shortage";
import { againIfKilled, gitIn, isLent, Store, takeBack } from "@/lib/platform/workspaces";
import type { RunLink } from "../run-link";
import { admitStore } from "../run-sandbox";
import { settingIn } from "../workplace";
import { checkoutPath } from "./card-checkout";

/** After a reviewing run, and before its card can be claimed again, so that no edit of its own passes for the maker's. */
export async function giveBack(link: RunLink): Promise<void> {
  const { host, assignment, output } = link;
  const { board, card, run_id: run, worktree } = assignment;
  const path = worktree && checkoutPath(host.home, { board, card: card.id });
  if (!path || !isLent(path, run)) return;
  try {
    const { user, env, launcher, sandbox } = await settingIn(link, path);
    // A run that was taken over has not opened its checkout.
    if (worktree.repository) admitStore(sandbox, await Store.open(host, worktree.repository));
    const kept = await againIfKilled(() => takeBack(gitIn(path, { ...user, env, launcher }), run));
    if (kept)
      await output.note(`The reviewer's changes were taken out of the checkout. They are in the commit ${kept}`);
  } catch (error) {
    if (isShortage(error)) throw error;
    await output.note(`The checkout could not be put back as it was before the review: ${messageOf(error)}`);
  }
}
