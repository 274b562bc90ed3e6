import type { ReactNode } from "react";
import { JobRequest } from "@/components/automation/jobs/decision";
import { Proposals } from "@/components/automation/planning/proposals";
import { Asks } from "@/components/card/asks";
import { useOperation } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useIsCommand } from "@/components/data/session";
import { InboxNotice } from "@/components/integrations/notifications/inbox-notice";
import { LoadedPatch } from "@/components/learning/patches/loaded-patch";
import { patchIdIn } from "@/components/learning/patches/queries";
import { jobIdIn } from "@/components/shared/job-address";
import { buttonClass } from "@/components/ui/button-class";
import { Link } from "@/components/ui/link";
import { ProgramOutput } from "@/components/ui/output";
import { Pending } from "@/components/ui/pending";
import { Steady } from "@/components/ui/steady";
import { isOutput } from "@/lib/model/handoffs";
import { stageOf } from "@/lib/model/seen";
import type { AttentionKind, AttentionView } from "@/lib/model/views/people";
import { isClearable, pathOf } from "./kinds";
import { Notice, Resume, useUnsent } from "./replies";
import { Route } from "./route";
import { Said } from "./said";

interface Need {
  kind: AttentionKind;
  detail: string | null;
}

/** What can be done about an entry, without leaving the inbox. */
export function Actions({ entry }: { entry: AttentionView }): ReactNode {
  if (isClearable(entry)) return <InboxNotice entry={entry} />;
  if (entry.task_id !== null) return <CardActions entry={entry} id={entry.task_id} />;
  const patch = patchIdIn(entry.link);
  if (patch) return <LoadedPatch id={patch} />;
  const onward = (
    <>
      <Said text={entry.detail} plain={entry.kind === "alert"} />
      <Onward to={pathOf(entry)}>{entry.kind === "permission" ? "Read the request" : "Look into it"}</Onward>
    </>
  );
  const job = entry.kind === "job" && jobIdIn(entry.link);
  return job ? <JobRequest id={job} otherwise={onward} /> : onward;
}

function CardActions({ entry, id }: { entry: AttentionView; id: string }): ReactNode {
  const query = useOperation("cards.show", { id });
  const unsent = useUnsent(id);
  const card = query.data;
  if (!card) return <Pending query={query} />;
  // A box with text in it stays, even once the card has come to need something else.
  const needs: Need[] = [
    entry,
    ...entry.also,
    ...(unsent.answer ? [{ kind: "question", detail: null } as const] : []),
    ...(unsent.reply ? [{ kind: "mention", detail: null } as const] : []),
  ];
  const keyOf = ({ kind }: Need): string => (kind === "breaker" ? "question" : kind);
  const distinct = needs.filter((need, at) => needs.findIndex((other) => keyOf(other) === keyOf(need)) === at);
  return (
    <Steady identity={JSON.stringify(stageOf(card.task))}>
      {distinct.map((need) => (
        <Act key={keyOf(need)} entry={entry} need={need} card={card} />
      ))}
    </Steady>
  );
}

function Act({ entry, need, card }: { entry: AttentionView; need: Need; card: CardDetails }): ReactNode {
  const { kind, detail } = need;
  const { task } = card;
  switch (kind) {
    case "permission":
      return <Asks card={card} />;
    case "proposal":
      return <Proposals card={card} />;
    case "question":
    case "breaker":
      return <Resume card={card} />;
    case "triage":
    case "unassigned":
    case "unroutable":
      return (
        <>
          <Said text={[detail, task.body].filter(Boolean).join("\n\n")} />
          <Route card={card} />
        </>
      );
    case "mention":
    case "watched":
      return (
        <Notice
          entry={entry}
          id={task.id}
          text={detail}
          replies={kind === "mention" && card.moves.includes("comment")}
        />
      );
    default:
      return (
        <>
          {kind === "review" && detail === null ? (
            <Summary card={card} />
          ) : (
            <Said text={detail ?? task.body} plain={kind === "alert" && detail !== null} />
          )}
          <Onward to={pathOf({ ...entry, kind })}>{kind === "review" ? "Review the work" : "Open the card"}</Onward>
        </>
      );
  }
}

function Onward({ to, children }: { to: string; children: string }): ReactNode {
  return (
    <Link href={to} className={`${buttonClass("primary")} self-end`}>
      {children}
    </Link>
  );
}

function Summary({ card }: { card: CardDetails }): ReactNode {
  const handoff = card.handoffs.findLast(({ accepted }) => accepted);
  const byCommand = useIsCommand(handoff?.submitted_by);
  if (handoff?.summary && isOutput(handoff, byCommand)) return <ProgramOutput text={handoff.summary} />;
  return <Said text={card.latest_summary ?? card.task.result} />;
}
