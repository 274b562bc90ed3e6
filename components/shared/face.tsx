import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { useLiveFace } from "@/components/data/live/activity";
import { useWhy } from "@/components/data/session";
import { Age } from "@/components/ui/age";
import { Dot, TONE_TEXT, type Tone } from "@/components/ui/notice";
import { onHost } from "@/lib/model/placement";
import type { CardFace, WhyView } from "@/lib/model/views/card";
import { CardLink } from "./card-link";
import { Mark } from "./mark";

export function Face({ card }: { card: CardFace }): ReactNode {
  return (
    <CardLink
      card={card}
      className="panel flex flex-col gap-1 rounded-md px-2.5 py-2 shadow-xs -outline-offset-1 hover:border-edge"
    >
      <FaceHead card={card} />
      <h3 dir="auto" className="wrap-anywhere line-clamp-2 font-medium leading-4.5">
        {card.title}
      </h3>
      <span className="flex items-center justify-between gap-1.5 text-muted text-xs">
        <Assignee of={card} />
        <Mark mark={card.mark} />
      </span>
      <StateLine card={card} className="mt-0.5 border-t pt-1.5" />
    </CardLink>
  );
}

export function FaceHead({ card }: { card: CardFace }): ReactNode {
  return (
    <span className="flex items-center gap-1.5 text-muted text-xs">
      <Priority of={card} />
      <span className="me-auto font-mono text-[11px]">{card.id}</span>
      <Age of={card.status_since} bare />
    </span>
  );
}

export function Priority({ of: { priority } }: { of: CardFace }): ReactNode {
  const Arrow = priority > 0 ? ArrowUp : ArrowDown;
  return (
    priority !== 0 && (
      <span title="Priority" className="-ms-0.5 flex min-w-0 items-center font-medium text-ink tabular-nums">
        <Arrow className="size-3 shrink-0" />
        <span className="sr-only">Priority </span>
        <span className="truncate">{priority}</span>
      </span>
    )
  );
}

export function Assignee({ of: card }: { of: CardFace }): ReactNode {
  const nobody = card.reference ? "For everyone" : "Unassigned";
  return <bdi className="truncate">{card.assignee === null ? nobody : onHost(card.assignee, card.run?.host)}</bdi>;
}

interface LineProps {
  card: CardFace;
  className?: string;
}

/** The worker's latest action, or the reason that the card waits. */
export function StateLine(line: LineProps): ReactNode {
  const { status, run, landing } = line.card;
  const isOver = status === "done" && (landing === undefined || landing.state === "landed");
  return !isOver && (run ? <RunLine {...line} /> : <WhyLine {...line} />);
}

function RunLine({ card, className }: LineProps): ReactNode {
  return <WhyLine card={useLiveFace(card)} className={className} />;
}

function WhyLine({ card, className }: LineProps): ReactNode {
  const why = useWhy(card);
  return (
    <span title={why.reason} className={clsx("flex items-center gap-1.5 text-xs", TONE_TEXT[toneOf(why)], className)}>
      {card.run && <Dot tone={why.moving ? "accent" : toneOf(why)} pulse={why.moving} />}
      <span dir="auto" className="truncate">
        {why.reason.replace(/\s*\n\s*/g, " · ")}
      </span>
    </span>
  );
}

const TONES: Record<string, Tone> = {
  blocked: "danger",
  asking: "danger",
  judge_down: "danger",
  breaker: "danger",
  dispatcher_down: "danger",
  parent_cancelled: "danger",
  unknown_assignee: "danger",
  no_host: "danger",
  no_host_label: "danger",
  lane_refused: "danger",
  cannot_confine: "danger",
  host_gates: "danger",
  workspace_elsewhere: "danger",
  landing_failed: "danger",
  silent: "warn",
  unlanded: "warn",
  host_absent: "warn",
  host_drained: "warn",
  review: "warn",
  unassigned: "warn",
  paused: "warn",
  backoff: "warn",
};

/** Colour only where something is wrong, or a person is awaited. */
export function toneOf(why: WhyView): Tone {
  return TONES[why.code] ?? "neutral";
}
