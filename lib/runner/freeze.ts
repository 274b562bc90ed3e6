import type { Input, Output } from "@/lib/api/operations/types";
import type { GateResult } from "@/lib/model/checks";
import { sendUnlessSecret } from "@/lib/platform/system/secret-scan";
import { FrozenArtifacts } from "./artifacts";
import { requireFitFolder } from "./dir-workspace";
import { fingerprintOf } from "./fingerprint";
import { runCommand } from "./gates";
import { checkCommit } from "./repositories/hand-off";
import type { RunLink } from "./run-link";
import { boundsOf, freezeArtifacts } from "./transfer";
import type { Workplace } from "./workplace";

type Checked = Pick<
  Input<"runner.settle">,
  "artifacts" | "workspace" | "changes" | "fingerprint" | "problem" | "gates"
>;

/**
 * Copies out what a hand-off consists of, and then runs its gates in order, up to the first that fails. What they build or
 * change is not taken for the worker's work. Null if the run ended, or Muster is stopping, meanwhile.
 */
export async function freezeAndCheck(
  link: RunLink,
  place: Workplace,
  wanted: Output<"runner.beginChecks">,
): Promise<Checked | null> {
  const { host, ref, assignment } = link;
  const { workspace, checkout } = place;
  requireFitFolder(link);
  const bounds = boundsOf(host.home, assignment.card, workspace);
  const copies = await freezeArtifacts(
    (file, bytes) =>
      sendUnlessSecret(link.output.redactor, bytes, (upload) =>
        host.client.call("runner.storeArtifact", { ...ref, ...file }, { upload }),
      ),
    { bounds, uid: place.user?.uid },
    wanted.artifacts,
  );
  const artifacts = new FrozenArtifacts(bounds, copies, wanted.attached);
  const state = assignment.subject === "card" && {
    workspace,
    fingerprint: checkout ? null : await fingerprintOf(bounds),
  };
  if (checkout) {
    const checked = await checkCommit(link, checkout, wanted, artifacts);
    return checked && { ...state, ...checked, artifacts: artifacts.report() };
  }
  await artifacts.confirm();
  const gates: GateResult[] = [];
  for (const gate of wanted.gates) {
    const result = await runCommand(link, place, gate, "Gate");
    if (!result) return null;
    gates.push(result);
    await artifacts.afterGate();
    if (result.exit_code !== 0) break;
  }
  return { ...state, gates, artifacts: artifacts.report() };
}
