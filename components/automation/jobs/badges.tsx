import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/notice";
import type { CardOutcome, FiringOutcome, FiringState, JobState } from "@/lib/model/job-words";
import type { FiringView } from "@/lib/model/views/jobs";

type Look = [label: string, tone: Tone];

const STATES: Record<JobState, Look> = {
  pending: ["To confirm", "warn"],
  scheduled: ["Scheduled", "neutral"],
  paused: ["Paused", "warn"],
  completed: ["Completed", "neutral"],
  removed: ["Removed", "neutral"],
};

const FIRINGS: Record<FiringState | FiringOutcome | CardOutcome, Look> = {
  queued: ["Queued", "neutral"],
  running: ["Running", "accent"],
  ran: ["Ran", "neutral"],
  skipped: ["Skipped", "neutral"],
  missed: ["Missed", "warn"],
  ok: ["Ran", "ok"],
  silent: ["Ran, silent", "neutral"],
  failed: ["Failed", "danger"],
  pending: ["Card pending", "neutral"],
  done: ["Card done", "ok"],
  crashed: ["Card crashed", "danger"],
  timed_out: ["Card timed out", "danger"],
  halted: ["Card halted", "danger"],
  blocked: ["Card blocked", "warn"],
  cancelled: ["Card cancelled", "warn"],
};

type Delivery = FiringView["deliveries"][number];

/** Worst first. */
const DELIVERIES: [matches: (delivery: Delivery) => boolean, look: Look][] = [
  [({ state }) => state === "failed", ["Not delivered", "danger"]],
  [({ state, error }) => state === "pending" && error !== null, ["Retrying delivery", "warn"]],
  [({ state }) => state === "pending", ["Delivering", "neutral"]],
  [() => true, ["Delivered", "ok"]],
];

function Shown({ look: [label, tone] }: { look: Look }): ReactNode {
  return <Badge tone={tone}>{label}</Badge>;
}

export function StateBadge({ state }: { state: JobState }): ReactNode {
  return <Shown look={STATES[state]} />;
}

export function FiringBadge({ firing }: { firing: FiringView }): ReactNode {
  return <Shown look={FIRINGS[firing.card_outcome ?? firing.outcome ?? firing.state]} />;
}

export function DeliveryBadge({ deliveries }: { deliveries: Delivery[] }): ReactNode {
  const worst = DELIVERIES.find(([matches]) => deliveries.some(matches));
  return worst && <Shown look={worst[1]} />;
}
