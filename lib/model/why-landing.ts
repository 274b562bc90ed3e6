import { firstLine } from "./format";
import { branchName, describeLandingState } from "./landing-words";
import type { CardFace, WhyView } from "./views/card";
import type { FleetView } from "./views/fleet";
import { explainAbsence } from "./why-host";
import { fine, stuck } from "./why-view";

/** For a card that is done, or approved and still in review. Null if it has no commit on its way to a branch. */
export function explainLanding({ id, status, landing }: CardFace, fleet: FleetView): WhyView | null {
  if (!landing) return null;
  const { state, home, detail } = landing;
  const target = branchName(landing.branch);
  const isDone = status === "done";
  const who = isDone ? "a reviewer or an orchestrator" : "a reviewer";
  // Only a forge that does not answer gives a landing under way a detail.
  if (detail && (state === "queued" || state === "open"))
    return stuck("landing_delayed", firstLine(detail, 500), "an admin", "See what the forge answers", `landings ${id}`);
  switch (state) {
    case "landed":
      return fine("done", `Landed on ${target}`);
    case "open":
      return fine("pull_request_open", `Its work ${describeLandingState(state, target)}`);
    case "unlanded":
      return stuck("unlanded", `Not landed on ${target}`, who, "Land its work", `land ${id}`);
    case "failed": {
      const reason = `Could not land on ${target}${detail ? `: ${firstLine(detail, 500)}` : ""}`;
      const verb = isDone ? `land ${id}` : `approve ${id} --merge`;
      return stuck("landing_failed", reason, who, "Clear the cause, and land it again", verb);
    }
    case "queued": {
      const host = fleet.hosts.find(({ name }) => name === home);
      if (host?.state !== "absent" && host?.state !== "revoked")
        return fine("landing", isDone ? `Landing on ${target}` : `Approved, and landing on ${target}`);
      const why = explainAbsence(host, fleet);
      return { ...why, reason: `${isDone ? "Not" : "Approved, but not"} landed on ${target}. ${why.reason}` };
    }
  }
}
