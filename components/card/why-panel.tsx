import clsx from "clsx";
import type { ReactNode } from "react";
import { useLiveFace } from "@/components/data/live/activity";
import type { CardDetails } from "@/components/data/queries";
import { useWhy } from "@/components/data/session";
import { CardLink } from "@/components/shared/card-link";
import { toneOf } from "@/components/shared/face";
import { Mark } from "@/components/shared/mark";
import { Command } from "@/components/ui/layout";
import { Markdown } from "@/components/ui/markdown";
import { TONE_WASH } from "@/components/ui/notice";
import { STATUS_LOOKS, StatusLabel } from "@/components/ui/status";
import { isOnlyRequester } from "./plain-words";

/** Where the card stands, why, and who can move it how. The moves go inside. */
export function WhyPanel({ card, children }: { card: CardDetails; children: ReactNode }): ReactNode {
  const { face, task } = card;
  const plain = isOnlyRequester(card);
  const asksMe = plain && task.status === "blocked" && card.moves.includes("unblock") && !task.breaker;
  const why = useWhy(useLiveFace(face));
  const tone = toneOf(why);
  return (
    <section
      aria-label="Status"
      className={clsx(
        "flex flex-col gap-2 rounded-lg border p-3.5",
        tone === "neutral" ? "bg-surface" : TONE_WASH[tone],
      )}
    >
      <div className="flex flex-wrap items-center gap-x-3">
        <StatusLabel status={task.status} />
        <Mark mark={task.mark} />
        {!task.hold && why.reason !== STATUS_LOOKS[task.status].label && (
          <span dir="auto" className="wrap-anywhere min-w-0">
            {why.reason}
          </span>
        )}
        {why.cards.map((id) => (
          <CardLink key={id} card={{ board: task.board, id }} className="link">
            Open {id}
          </CardLink>
        ))}
      </div>
      {task.hold && <Markdown text={task.hold.reason} plain={task.hold.kind === "breaker"} />}
      {asksMe && <p className="text-muted">Your request waits for your answer.</p>}
      {why.who && !asksMe && (
        <dl className="wrap-anywhere grid grid-cols-[auto_1fr] gap-x-3 gap-y-0.5 [&>dt]:text-muted">
          <dt>Who</dt>
          <dd>{why.who}</dd>
          <dt>How</dt>
          <dd>
            {why.how}{" "}
            {!plain && (
              <span className="ms-1 max-md:hidden">
                <Command>{why.command}</Command>
              </span>
            )}
          </dd>
        </dl>
      )}
      {children}
    </section>
  );
}
