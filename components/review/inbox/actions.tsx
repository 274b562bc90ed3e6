import type { ReactNode } from "react";
import { toast } from "sonner";
import { JobRequest } from "@/components/automation/jobs/decision";
import { Proposals } from "@/components/automation/planning/proposals";
import { Asks } from "@/components/card/asks";
import { Breaker } from "@/components/card/breaker";
import { useOperation, usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { InboxNotice } from "@/components/integrations/notifications/inbox-notice";
import { LoadedPatch } from "@/components/learning/patches/loaded-patch";
import { patchIdIn } from "@/components/learning/patches/queries";
import { ReplyForm } from "@/components/requests/reply-form";
import { jobIdIn } from "@/components/shared/job-address";
import { ActionButton } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Pending } from "@/components/ui/pending";
import { GRANTS } from "@/lib/model/budgets";
import { stageOf } from "@/lib/model/seen";
import type { AttentionKind, AttentionView } from "@/lib/model/views/people";
import { isClearable, pathOf } from "./kinds";
import { Route } from "./route";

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
      <Said text={entry.detail} />
      <Onward to={pathOf(entry)}>{entry.kind === "permission" ? "Read the request" : "Look into it"}</Onward>
    </>
  );
  const job = entry.kind === "job" && jobIdIn(entry.link);
  return job ? <JobRequest id={job} otherwise={onward} /> : onward;
}

function CardActions({ entry, id }: { entry: AttentionView; id: string }): ReactNode {
  const query = useOperation("cards.show", { id });
  const card = query.data;
  if (!card) return <Pending query={query} />;
  const needs: Need[] = [entry, ...entry.also];
  const distinct = needs.filter((need, at) => needs.findIndex(({ kind }) => kind === need.kind) === at);
  return distinct.map((need) => <Act key={need.kind} need={need} card={card} path={pathOf({ ...entry, ...need })} />);
}

function Act({ need: { kind, detail }, card, path }: { need: Need; card: CardDetails; path: string }): ReactNode {
  const { task } = card;
  switch (kind) {
    case "permission":
      return <Asks card={card} />;
    case "proposal":
      return <Proposals card={card} />;
    case "question":
    case "breaker":
      return <Resume card={card} asked={kind === "question"} reason={detail} />;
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
      return <Notice id={task.id} text={detail} replies={kind === "mention" && card.moves.includes("comment")} />;
    default:
      return (
        <>
          <Said text={detail ?? (kind === "review" ? (card.latest_summary ?? task.result) : task.body)} />
          <Onward to={path}>{kind === "review" ? "Review the work" : "Open the card"}</Onward>
        </>
      );
  }
}

function Resume({ card, asked, reason }: { card: CardDetails; asked: boolean; reason: string | null }): ReactNode {
  const perform = usePerform();
  const { id, breaker, hold } = card.task;
  const refusal = card.refusals.unblock;
  const answers = asked && hold?.kind === "needs_input";
  async function resume(text: string, key: string): Promise<void> {
    await perform("cards.unblock", { id, reason: text.trim() || undefined, seen: stageOf(card.task) }, key);
    toast.success("The card goes on");
  }
  return (
    <>
      <Said text={reason} />
      {breaker && GRANTS[breaker.name] ? (
        <Breaker card={card} />
      ) : refusal ? (
        <p className="wrap-anywhere text-muted">{refusal.message}</p>
      ) : (
        <ReplyForm
          name={`answer:${id}`}
          label={answers ? "Your answer" : "What has changed? (optional)"}
          verb={answers ? "Answer and resume" : "Try again"}
          send={resume}
        />
      )}
    </>
  );
}

function Notice({ id, text, replies }: { id: string; text: string | null; replies: boolean }): ReactNode {
  const perform = usePerform();
  const dismiss = <ActionButton action={() => perform("attention.dismiss", { id })}>Dismiss</ActionButton>;
  return (
    <>
      <Said text={text} />
      {replies ? (
        <ReplyForm
          name={`reply:${id}`}
          label="Your reply"
          verb="Reply"
          required
          send={(body, key) => perform("cards.comment", { id, body }, key)}
        >
          {dismiss}
        </ReplyForm>
      ) : (
        <div className="flex justify-end">{dismiss}</div>
      )}
    </>
  );
}

function Said({ text }: { text: string | null }): ReactNode {
  if (!text) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and a keyboard must be able to do that.
    <div tabIndex={0} className="max-h-72 overflow-y-auto rounded-md bg-sunken px-3 py-2">
      <Markdown text={text} />
    </div>
  );
}

function Onward({ to, children }: { to: string; children: string }): ReactNode {
  return (
    <Link href={to} className={`${buttonClass("primary")} self-end`}>
      {children}
    </Link>
  );
}
