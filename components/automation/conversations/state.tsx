import { HeartPulse, type LucideIcon, Repeat, Target } from "lucide-react";
import type { ReactNode } from "react";
import { Dot, type Tone } from "@/components/ui/notice";
import type { Repeater } from "@/lib/model/conversations";
import type { ConversationView } from "@/lib/model/views/conversations";

export const REPEATER_LOOKS: Record<Repeater, { label: string; icon: LucideIcon }> = {
  goal: { label: "Goal", icon: Target },
  heartbeat: { label: "Heartbeat", icon: HeartPulse },
  loop: { label: "Loop", icon: Repeat },
};

const STATES: Record<ConversationView["state"], { label: string; tone: Tone }> = {
  idle: { label: "Idle", tone: "neutral" },
  queued: { label: "Waiting to start", tone: "warn" },
  working: { label: "Working", tone: "accent" },
  checking: { label: "Running the gates", tone: "accent" },
  judging: { label: "With the judge", tone: "accent" },
  waiting: { label: "Waiting", tone: "warn" },
};

export function State({ of }: { of: ConversationView["state"] }): ReactNode {
  const { label, tone } = STATES[of];
  return (
    <span className="inline-flex shrink-0 items-center gap-1.5">
      <Dot tone={tone} pulse={tone === "accent"} /> {label}
    </span>
  );
}
