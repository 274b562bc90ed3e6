import type { Input, Output } from "@/lib/api/operations/types";
import { fingerprintOf } from "./fingerprint";
import { runGates } from "./gates";
import { checkCommit } from "./repositories/hand-off";
import type { RunLink } from "./run-link";
import { freezeArtifacts } from "./transfer";
import type { Workplace } from "./workplace";

type Checked = Pick<
  Input<"runner.settle">,
  "artifacts" | "workspace" | "changes" | "fingerprint" | "problem" | "gates"
>;

/**
 * Copies out what a hand-off consists of, and then runs its gates, so that what they build or change is not taken for the
 * worker's work. Null if the run ended, or Muster is stopping, meanwhile.
 */
export async function freezeAndCheck(
  link: RunLink,
  place: Workplace,
  wanted: Output<"runner.beginChecks">,
): Promise<Checked | null> {
  const { host, ref, assignment } = link;
  const { workspace, checkout } = place;
  let frozen: Checked = { artifacts: [] };
  if (assignment.subject === "card") {
    const artifacts = await freezeArtifacts(
      (filename, upload) => host.client.call("runner.storeArtifact", { ...ref, filename }, { upload }),
      { workspace, uid: place.user?.uid },
      wanted.artifacts,
    );
    frozen = { artifacts, workspace, fingerprint: checkout ? null : await fingerprintOf(workspace) };
  }
  if (checkout) {
    const checked = await checkCommit(link, checkout, wanted);
    return checked && { ...frozen, ...checked };
  }
  const gates = await runGates(link, place, wanted.gates);
  return gates && { ...frozen, gates };
}
