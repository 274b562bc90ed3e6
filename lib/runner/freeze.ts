import type { Input, Output } from "@/lib/api/operations/types";
import { messageOf } from "@/lib/model/errors";
import { type FrozenChanges, freezeChanges } from "@/lib/platform/workspaces";
import { fingerprintOf } from "./fingerprint";
import type { RunLink } from "./run-link";
import { freezeArtifacts } from "./transfer";
import type { Workplace } from "./workplace";

export type Frozen = Pick<Input<"runner.settle">, "artifacts" | "workspace" | "changes" | "fingerprint" | "problem">;

/** Copies out what a hand-off consists of, once its worker has stopped: its artifacts, and a worktree's diff. */
export async function freezeHandoff(
  link: RunLink,
  place: Workplace,
  wanted: Output<"runner.beginChecks">,
): Promise<Frozen> {
  const { host, ref, assignment } = link;
  const { workspace, worktree } = place;
  if (assignment.subject !== "card") return { artifacts: [] };
  const artifacts = await freezeArtifacts(
    (filename, upload) => host.client.call("runner.storeArtifact", { ...ref, filename }, { upload }),
    { workspace, uid: place.user?.uid },
    wanted.artifacts,
  );
  if (!worktree) return { artifacts, workspace, fingerprint: await fingerprintOf(workspace) };
  let frozen: FrozenChanges;
  try {
    const message = `${assignment.card.title}\n\nCard: ${assignment.card.id}`;
    frozen = await freezeChanges(worktree.git, worktree.base, message, wanted.reviewed_commit);
  } catch (error) {
    return { artifacts, workspace, problem: `The worktree could not be committed: ${messageOf(error)}` };
  }
  const { diff, since, ...changes } = frozen;
  const short = (commit: string): string => commit.slice(0, 8);
  const diff_id = await storeDiff(link, `changes-${short(changes.commit)}.diff`, diff);
  const sinceName = since && `changes-${short(since.commit)}-to-${short(changes.commit)}.diff`;
  const stored =
    since && sinceName ? { commit: since.commit, diff_id: await storeDiff(link, sinceName, since.diff) } : null;
  return { artifacts, workspace, changes: { ...changes, diff_id, since: stored } };
}

async function storeDiff({ host, ref, output }: RunLink, filename: string, diff: string): Promise<number | null> {
  if (diff === "") return null;
  const upload = [Buffer.from(output.redactor.text(diff))];
  return (await host.client.call("runner.storeArtifact", { ...ref, filename }, { upload })).attachment_id;
}
