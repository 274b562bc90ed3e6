import type { Input, Output } from "@/lib/api/operations/types";
import { isRefusal, messageOf } from "@/lib/model/errors";
import type { ChangesView } from "@/lib/model/views/history";
import { CannotConfine } from "@/lib/platform/confinement";
import { reliesOn } from "@/lib/platform/system/gate-files";
import { isShortage } from "@/lib/platform/system/shortage";
import {
  againIfKilled,
  describeChanges,
  fileStates,
  freezeCheckout,
  leftOut,
  listFiles,
  RepositoryProblem,
  sendParcel,
  showBranch,
  UnfitHandoff,
} from "@/lib/platform/workspaces";
import type { FrozenArtifacts } from "../artifacts";
import { type RunLink, RunStopped } from "../run-link";
import type { CardCheckout } from "./card-checkout";
import { vouchFor } from "./vouch";

const LISTED_LEFT_OUT = 20;

type Wanted = Output<"runner.beginChecks">;
type Checked = Pick<Input<"runner.settle">, "changes" | "problem" | "gates">;

/** Freezes a checkout as one commit, stores that with its diff, and runs the gates on it. Null if the run was stopped. */
export async function checkCommit(
  link: RunLink,
  own: CardCheckout,
  wanted: Wanted,
  artifacts: FrozenArtifacts,
): Promise<Checked | null> {
  try {
    const changes = await againIfKilled(() => freeze(link, own, wanted));
    await artifacts.confirm();
    const { store, branch } = own.checkout;
    if (changes.conflicts && own.worktree.to_merge) {
      const how = `Run \`git merge ${own.target.commit}\`, and resolve the conflicts.`;
      return {
        changes,
        problem: `Your work still conflicts with ${own.target.branch}, in ${listFiles(changes.conflicts)}. ${how}`,
      };
    }
    const vouched = await againIfKilled(() =>
      vouchFor(link, {
        store,
        branch,
        commit: changes.commit,
        target: own.target,
        gates: wanted.gates,
        afterGate: artifacts.afterGate,
      }),
    );
    if (!vouched) return null;
    const isRed = vouched.results.some(({ exit_code }) => exit_code !== 0);
    const unseen =
      isRed &&
      changes.left_out &&
      `Gates run on a clean checkout of your commit, which lacks these files because git ignores them: ${listFiles(changes.left_out, changes.left_out_count)}. If one is part of your work, add it with \`git add --force\`.`;
    return { changes, gates: vouched.results, problem: vouched.problem ?? (unseen || undefined) };
  } catch (error) {
    if (error instanceof RunStopped) return null;
    if (error instanceof UnfitHandoff) return { problem: error.message };
    if (
      error instanceof RepositoryProblem ||
      error instanceof CannotConfine ||
      isShortage(error) ||
      (isRefusal(error) && error.code !== "too_large")
    )
      throw error;
    return { problem: `The workspace could not be committed: ${messageOf(error)}` };
  }
}

async function freeze(link: RunLink, own: CardCheckout, wanted: Wanted): Promise<ChangesView> {
  const { host, ref, assignment, output } = link;
  const { checkout } = own;
  const { store, branch } = checkout;
  const { id, title } = assignment.card;
  await own.refresh(wanted.worktree);
  if (!(await own.restore()))
    throw new UnfitHandoff(
      "Your workspace had been deleted. It has been made again, without the work that you had not handed off.",
    );
  const { target, parents, worktree } = own;
  const commit = await freezeCheckout(checkout, `${title}\n\nCard: ${id}`, own.footing);
  await store.remember("cards", id, commit);
  if (worktree.last?.commit !== commit || worktree.last.parcel_id === null)
    await sendParcel(store, commit, [target.commit], (upload) =>
      host.client.call("runner.storeParcel", { ...ref, commit }, { upload }),
    );
  const unshown = await againIfKilled(() => showBranch(store, branch, commit, [target.commit])).catch(
    (error: unknown) => `The branch ${branch} could not be made in the repository: ${messageOf(error)}`,
  );
  if (unshown) await output.note(unshown);

  const reliedOn = wanted.gates.map(reliesOn);
  const {
    diff,
    since: diffSince,
    ...changes
  } = await describeChanges(store, commit, target, parents, (file) => reliedOn.some((matches) => matches(file)));
  const short = (hash: string): string => hash.slice(0, 8);
  const seen: NonNullable<ChangesView["since"]>[] = [];
  for (const { commit: earlier, reviewers } of wanted.seen) {
    const text = await diffSince(earlier).catch(() => null);
    const name = `changes-${short(earlier)}-to-${short(commit)}.diff`;
    if (text !== null) seen.push({ commit: earlier, reviewers, diff_id: await storeDiff(link, name, text) });
  }
  const ignored = leftOut(checkout.path, (await fileStates(checkout.git)).ignored, store.brief.copy);
  const isDelivered = (path: string): boolean =>
    wanted.artifacts.some((artifact) => `/${artifact}`.includes(`/${path}`));
  const left = ignored.filter((path) => !isDelivered(path));
  return {
    ...changes,
    branch,
    diff_id: await storeDiff(link, `changes-${short(commit)}.diff`, diff),
    since: seen[0] ?? null,
    ...(seen.length > 1 && { since_earlier: seen.slice(1) }),
    ...(left.length > 0 && { left_out: left.slice(0, LISTED_LEFT_OUT), left_out_count: left.length }),
  };
}

async function storeDiff({ host, ref }: RunLink, filename: string, diff: string): Promise<number | null> {
  if (diff === "") return null;
  const upload = [Buffer.from(diff)];
  return (await host.client.call("runner.storeArtifact", { ...ref, filename }, { upload })).attachment_id;
}
