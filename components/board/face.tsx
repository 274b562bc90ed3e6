import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useWhy } from "@/components/data/session";
import { useActivity } from "@/components/live/activity";
import { cardPath } from "@/components/shell/paths";
import { Age } from "@/components/ui/age";
import { Link } from "@/components/ui/link";
import { Dot, TONE_TEXT, type Tone } from "@/components/ui/notice";
import type { CardFace, WhyView } from "@/lib/model/views/card";
import { Mark } from "./mark";

export const Face = memo(function Face({ card }: { card: CardFace }): ReactNode {
  return (
    <li>
      <Link
        href={cardPath(card)}
        className="panel flex flex-col gap-1 rounded-md px-2.5 py-2 shadow-xs -outline-offset-1 hover:border-edge"
      >
        <FaceHead card={card} />
        <h3 dir="auto" className="wrap-anywhere line-clamp-2 font-medium leading-4.5">
          {card.title}
        </h3>
        <span className="flex items-center justify-between gap-1.5 text-muted text-xs">
          <bdi className="truncate">{card.assignee ?? (card.reference ? "For everyone" : "Unassigned")}</bdi>
          <Mark mark={card.mark} />
        </span>
        {card.status !== "done" && (card.run ? <RunLine card={card} run={card.run} /> : <WhyLine card={card} />)}
      </Link>
    </li>
  );
});

export function FaceHead({ card }: { card: CardFace }): ReactNode {
  const Arrow = card.priority > 0 ? ArrowUp : ArrowDown;
  return (
    <span className="flex items-center gap-1.5 text-muted text-xs">
      {card.priority !== 0 && (
        <span title="Priority" className="-ms-0.5 flex min-w-0 items-center font-medium text-ink tabular-nums">
          <Arrow className="size-3 shrink-0" />
          <span className="sr-only">Priority </span>
          <span className="truncate">{card.priority}</span>
        </span>
      )}
      <span className="me-auto font-mono text-[11px]">{card.id}</span>
      <Age of={card.status_since} bare />
    </span>
  );
}

function RunLine({ card, run }: { card: CardFace; run: NonNullable<CardFace["run"]> }): ReactNode {
  const activity = useActivity(run.id)?.line ?? run.activity;
  return <WhyLine card={{ ...card, run: { ...run, activity } }} />;
}

function WhyLine({ card }: { card: CardFace }): ReactNode {
  const why = useWhy(card);
  const tone = toneOf(why);
  return (
    <span
      title={why.reason}
      className={clsx("mt-0.5 flex items-center gap-1.5 border-t pt-1.5 text-xs", TONE_TEXT[tone])}
    >
      {card.run && <Dot tone="accent" pulse />}
      <span dir="auto" className="truncate">
        {why.reason}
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
  review: "warn",
  unassigned: "warn",
  paused: "warn",
  backoff: "warn",
};

/** Colour only where something is wrong, or a person is awaited. */
export function toneOf(why: WhyView): Tone {
  return TONES[why.code] ?? "neutral";
}
