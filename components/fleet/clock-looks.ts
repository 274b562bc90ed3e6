import type { Tone } from "@/components/ui/notice";
import type { ClockState } from "@/lib/model/clocks";

export const CLOCK_LOOKS: Record<ClockState, { label: string; tone: Tone }> = {
  working: { label: "Working", tone: "ok" },
  idle: { label: "Idle", tone: "ok" },
  failing: { label: "Failing", tone: "danger" },
  down: { label: "Down", tone: "danger" },
};
