import type { Tone } from "@/components/ui/notice";
import type { Outcome } from "@/lib/model/outcomes";

export const OUTCOME_LOOKS: Record<Outcome | "running", { label: string; tone: Tone }> = {
  running: { label: "Running", tone: "accent" },
  completed: { label: "Completed", tone: "ok" },
  review_requested: { label: "Asked for review", tone: "ok" },
  changes_requested: { label: "Asked for changes", tone: "neutral" },
  rejected: { label: "Rejected", tone: "neutral" },
  blocked: { label: "Blocked", tone: "warn" },
  scheduled: { label: "Scheduled", tone: "neutral" },
  reclaimed: { label: "Reclaimed", tone: "neutral" },
  cancelled: { label: "Cancelled", tone: "neutral" },
  crashed: { label: "Crashed", tone: "danger" },
  protocol_violation: { label: "No hand-off", tone: "danger" },
  timed_out: { label: "Timed out", tone: "danger" },
  stale: { label: "Stalled", tone: "danger" },
  spawn_failed: { label: "Could not start", tone: "danger" },
  check_failed: { label: "Failed a check", tone: "danger" },
  tool_loop: { label: "Stuck on a tool", tone: "danger" },
  rate_limited: { label: "Rate-limited", tone: "warn" },
  unauthorized: { label: "Bad credentials", tone: "danger" },
  interrupted: { label: "Interrupted", tone: "neutral" },
};
