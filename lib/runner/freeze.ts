import { messageOf } from "@/lib/model/errors";
import type { Input } from "@/lib/operations/types";
import { type FrozenChanges, freezeChanges } from "@/lib/workspaces";
import type { RunLink } from "./run-link";
import { freezeArtifacts } from "./transfer";
import type { Workplace } from "./workplace";

type Frozen = Pick<Input<"runner.settle">, "artifacts" | "changes" | "problem">;

/** Copies out what a hand-off consists of, once its worker has stopped: its artifacts, and a worktree's diff. */
export async function freezeHandoff(link: RunLink, place: Workplace, declared: string[]): Promise<Frozen> {
  const { host, ref, assignment } = link;
  const artifacts = await freezeArtifacts(host.client, ref, place, declared);
  if (!place.worktree) return { artifacts };
  let frozen: FrozenChanges;
  try {
    frozen = await freezeChanges(
      place.worktree.git,
      place.worktree.base,
      `${assignment.card.title}\n\nCard: ${assignment.card.id}`,
    );
  } catch (error) {
    return { artifacts, problem: `The worktree could not be committed: ${messageOf(error)}` };
  }
  const { diff, ...changes } = frozen;
  if (diff === "") return { artifacts, changes: { ...changes, diff_id: null } };
  const target = { ...ref, filename: `changes-${changes.commit.slice(0, 8)}.diff` };
  const upload = [Buffer.from(link.output.redactor.text(diff))];
  const { attachment_id } = await host.client.call("runner.storeArtifact", target, { upload });
  return { artifacts, changes: { ...changes, diff_id: attachment_id } };
}
