import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useBoards, useCan } from "@/components/data/session";
import { ActionButton, showWarnings } from "@/components/ui/button";
import { Section } from "@/components/ui/layout";
import { Markdown } from "@/components/ui/markdown";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Steady } from "@/components/ui/steady";
import { plural } from "@/lib/model/format";
import { describeUsage, OUTLOOKS } from "@/lib/model/orchestration";
import { pick } from "@/lib/model/seen";
import { PLANNABLE_STATUSES, type ProposalKind, type ProposalView } from "@/lib/model/views/orchestration";
import { PlannedCards } from "./planned-cards";

/** A card's open proposal, and the buttons that ask for one. */
export function Proposals({ card: { task } }: { card: CardDetails }): ReactNode {
  const query = useOperation("proposals.list", { id: task.id });
  const perform = usePerform();
  const board = useBoards().find((candidate) => candidate.slug === task.board);
  const mayDecide = useCan("route") && !board?.archived;
  const mayAsk = mayDecide && PLANNABLE_STATUSES.includes(task.status) && !task.reference;
  const proposal = query.data?.[0];
  if (!proposal && !mayAsk) return null;

  const ask = (kind: ProposalKind) => async (): Promise<void> => {
    const {
      ok,
      reason,
      proposal: made,
    } = await perform(`cards.${kind}`, { id: task.id, seen: pick(task, ["title", "body", "assignee"]) });
    if (!ok) showWarnings([reason]);
    if (made.status === "accepted") showWarnings(made.warnings);
  };
  const buttons = mayAsk && (
    <div className="flex gap-1.5">
      <ActionButton action={ask("specify")}>Specify</ActionButton>
      <ActionButton action={ask("decompose")}>Decompose</ActionButton>
    </div>
  );
  return (
    <Section title={proposal ? "Proposal" : "Plan"} actions={buttons}>
      {query.error && <Pending query={query} />}
      {proposal ? (
        <Steady identity={`${proposal.id}:${proposal.stale}`}>
          <Proposal proposal={proposal} task={task} mayDecide={mayDecide} />
        </Steady>
      ) : (
        <p className="text-muted">
          A model can sharpen this card, or split it between lanes.{" "}
          {board?.policy.auto_accept ? "This board applies its answer at once." : "Nothing changes until you accept."}
        </p>
      )}
    </Section>
  );
}

function Proposal({
  proposal,
  task,
  mayDecide,
}: {
  proposal: ProposalView;
  task: CardDetails["task"];
  mayDecide: boolean;
}): ReactNode {
  const perform = usePerform();
  const { id: proposal_id, title, body, assignee, rationale, stale, cards } = proposal;
  const whole = {
    key: task.id,
    id: task.id,
    title: title ?? task.title,
    assignee: assignee ?? task.assignee,
    parents: cards.filter(({ key }) => !cards.some(({ parents }) => parents.includes(key))).map(({ key }) => key),
    outlook: proposal.outlook ?? "waits",
  };
  return (
    <div className="panel wrap-anywhere flex flex-col gap-3 p-4">
      <p className="text-muted text-xs">
        By the model {proposal.model}, asked by {proposal.requested_by} · {describeUsage(proposal.usage)}
      </p>
      {rationale && <p dir="auto">{rationale}</p>}
      {title && (
        <h3 dir="auto" className="font-semibold text-base">
          {title}
        </h3>
      )}
      {body && <Markdown text={body} />}
      {assignee && <p>Assigned to {assignee}</p>}
      <PlannedCards board={proposal.board} cards={cards} whole={whole} warnings={proposal.warnings} />
      {stale && <Notice tone="warn">The card has changed since. Decline this proposal, or ask for a new one.</Notice>}
      <div className="flex flex-wrap items-center justify-end gap-2">
        {!stale && <p className="flex-1 text-muted max-sm:basis-full">{consequenceOf(proposal)}</p>}
        {mayDecide && <ActionButton action={() => perform("proposals.decline", { proposal_id })}>Decline</ActionButton>}
        {mayDecide && !stale && (
          <ActionButton look="primary" action={() => perform("proposals.accept", { proposal_id })}>
            Accept
          </ActionButton>
        )}
      </div>
    </div>
  );
}

function consequenceOf({ cards, outlook }: ProposalView): string {
  const then = `This card then ${OUTLOOKS[outlook ?? "waits"]}.`;
  if (cards.length === 0) return `Accepting rewrites the card. ${then}`;
  const starting = cards.filter((card) => card.outlook === "starts").length;
  return `Accepting creates ${plural(cards.length, "card")} and starts ${starting || "none"}. ${then}`;
}
