import clsx from "clsx";
import {
  Archive,
  Ban,
  Circle,
  CircleArrowRight,
  CircleCheck,
  CircleDashed,
  CircleDot,
  Clock,
  Eye,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "@/lib/model/statuses";
import { TONE_TEXT, type Tone } from "./notice";

export const STATUS_LOOKS: Record<Status, { label: string; icon: LucideIcon; tone: Tone }> = {
  triage: { label: "Triage", icon: CircleDashed, tone: "neutral" },
  todo: { label: "Todo", icon: Circle, tone: "neutral" },
  scheduled: { label: "Scheduled", icon: Clock, tone: "neutral" },
  ready: { label: "Ready", icon: CircleArrowRight, tone: "neutral" },
  running: { label: "Running", icon: CircleDot, tone: "accent" },
  blocked: { label: "Blocked", icon: Ban, tone: "danger" },
  review: { label: "Review", icon: Eye, tone: "warn" },
  done: { label: "Done", icon: CircleCheck, tone: "ok" },
  archived: { label: "Archived", icon: Archive, tone: "neutral" },
};

export function StatusIcon({ status }: { status: Status }): ReactNode {
  const { icon: Icon, tone } = STATUS_LOOKS[status];
  return <Icon className={clsx("size-3.5 shrink-0", TONE_TEXT[tone])} />;
}

export function StatusLabel({ status }: { status: Status }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 font-semibold">
      <StatusIcon status={status} />
      {STATUS_LOOKS[status].label}
    </span>
  );
}
