import type { ReactNode } from "react";
import { CardPatches } from "@/components/card/card-patches";
import { Handoffs } from "@/components/card/handoff";
import { Landings } from "@/components/card/landings";
import { useOperation } from "@/components/data/operations";
import { useBoardName } from "@/components/shared/board-name";
import { CLAUSE_LABELS, CLAUSES } from "@/components/shared/check-fields";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Badge } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { cardPath } from "@/lib/model/paths";
import { DecisionBar } from "./decision-bar";

export function ReviewItem({ id, moveOn }: { id: string; moveOn: () => void }): ReactNode {
  const query = useOperation("cards.show", { id });
  const card = query.data;
  const board = useBoardName(card?.task.board ?? "");
  if (!card) {
    return (
      <div className="mx-auto w-full max-w-5xl p-8">
        <Pending query={query} />
      </div>
    );
  }
  const { task } = card;
  const clauses = CLAUSES.filter((key) => task.goal?.[key]);
  const criteria = [...new Set(task.goal?.criteria)];
  const changes = card.comments.filter((comment) => comment.move === "request_changes");
  return (
    <article className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="relative flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-5xl flex-col gap-4 p-4 md:p-6">
          <header>
            <h2 dir="auto" className="wrap-anywhere font-semibold text-lg/6 tracking-tight md:text-xl">
              {task.title}
            </h2>
            <p className="mt-1 text-muted">
              {board && (
                <>
                  <bdi>{board}</bdi> ·{" "}
                </>
              )}
              Asked by <bdi>{task.created_by}</bdi> ·{" "}
              <Link href={cardPath(task)} className="link underline">
                Open the card
              </Link>{" "}
              {card.consequence !== "routine" && <Badge tone="warn">{card.consequence}</Badge>}{" "}
              {task.review_rounds > 0 && <Badge>Review {task.review_rounds + 1}</Badge>}
            </p>
          </header>
          {task.landing !== null && <Landings card={card} />}
          <CardPatches card={card} />
          <Section title="What was asked">
            {task.body && <Markdown text={task.body} />}
            {!task.body && clauses.length + criteria.length === 0 && (
              <p className="text-muted">Only what the title says.</p>
            )}
            {clauses.map((key) => (
              <p key={key} className="wrap-anywhere whitespace-pre-line">
                <span className="text-muted">{CLAUSE_LABELS[key]}:</span> <bdi>{task.goal?.[key]}</bdi>
              </p>
            ))}
            {criteria.length > 0 && (
              <ul className="wrap-anywhere list-disc ps-5">
                {criteria.map((criterion) => (
                  <li key={criterion} dir="auto">
                    {criterion}
                  </li>
                ))}
              </ul>
            )}
            {changes.map((comment) => (
              <div key={comment.id} className="border-warn/50 border-s-2 ps-3">
                <p className="text-muted text-xs">
                  <bdi>{comment.author}</bdi> asked for changes
                </p>
                <Markdown text={comment.body} />
              </div>
            ))}
          </Section>
          <Handoffs card={card} previews />
          {task.landing === null && <Landings card={card} />}
        </div>
      </div>
      <DecisionBar card={card} moveOn={moveOn} />
    </article>
  );
}
