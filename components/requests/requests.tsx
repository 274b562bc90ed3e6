"use client";

import { Paperclip, Send } from "lucide-react";
import type { ReactNode } from "react";
import { attachmentUrl } from "@/components/data/api";
import { useDraft } from "@/components/data/drafts";
import { usePerform, useSeeded } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { Age } from "@/components/ui/age";
import { buttonClass } from "@/components/ui/button-class";
import { DiscardButton } from "@/components/ui/form";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Badge, type Tone } from "@/components/ui/notice";
import { ProgramOutput } from "@/components/ui/output";
import { Pager } from "@/components/ui/pager";
import { Steady, useSteadyList } from "@/components/ui/steady";
import type { Input } from "@/lib/api/operations/types";
import type { RequestState, RequestView } from "@/lib/model/forms";
import { cardPath, newCardPath } from "@/lib/model/paths";
import { ReplyForm } from "./reply-form";

const STATES: Record<RequestState, [label: string, tone: Tone]> = {
  waiting: ["Waiting", "neutral"],
  working: ["In progress", "accent"],
  needs_you: ["Needs your answer", "warn"],
  on_hold: ["On hold", "neutral"],
  done: ["Done", "ok"],
  cancelled: ["Closed", "neutral"],
};

export function Requests({ page, board }: { page: Input<"requests.list">; board?: string }): ReactNode {
  const { items, next } = useSeeded("requests.list", page);
  const { props, rows } = useSteadyList(items, ({ id }) => id);
  const ask = useCan("create") && board && (
    <Link href={newCardPath(board)} className={buttonClass()}>
      Ask for something
    </Link>
  );
  return (
    <Page title="My requests" narrow actions={items.length > 0 && ask}>
      {rows.length === 0 ? (
        <Empty icon={Send} title={page.before ? "That is all" : "You have asked for nothing yet"} actions={ask}>
          What you ask for appears here, with where it stands, any question for you, and the result.
        </Empty>
      ) : (
        <Rows {...props}>
          {rows.map(({ key, entry, gone }) => (
            <Steady key={key} identity={`${key} ${entry.status_since} ${entry.question}`} gone={gone}>
              <RequestRow request={entry} />
            </Steady>
          ))}
        </Rows>
      )}
      <Pager first={page.before ? "/requests" : undefined} next={next ? `/requests?before=${next}` : undefined} />
    </Page>
  );
}

function RequestRow({ request }: { request: RequestView }): ReactNode {
  const { board, title, state, words, question, result, result_is_output, reason, files, history } = request;
  const frozen = useBoards().some(({ slug, archived }) => slug === board && archived);
  const mayAnswer = useCan("tend") && !frozen;
  const [label, tone] = STATES[state];
  const said = question ?? reason ?? (result_is_output ? null : result);
  return (
    <li className="flex flex-col gap-2 px-3.5 py-3">
      <div>
        <div className="flex items-start justify-between gap-3">
          <h2 className="wrap-anywhere line-clamp-2 font-medium">
            <Link href={cardPath(request)} className="hover:underline">
              <bdi>{title}</bdi>
            </Link>
          </h2>
          <Badge tone={tone}>{label}</Badge>
        </div>
        <p className="text-muted">{words}</p>
      </div>
      {said && (
        <div className="rounded-md bg-sunken px-3 py-2">
          <Markdown text={said} />
        </div>
      )}
      {result !== null && result_is_output && <ProgramOutput text={result} />}
      {mayAnswer && <Answer request={request} />}
      {files.map((file) => (
        <a
          key={file.id}
          href={attachmentUrl(board, file.id)}
          download
          className="flex items-center gap-1.5 text-accent"
        >
          <Paperclip className="size-3.5 shrink-0" />
          <bdi className="truncate py-0.5 hover:underline">{file.filename}</bdi>
        </a>
      ))}
      <details className="text-muted text-xs">
        <summary className="w-fit rounded py-1 hover:text-ink">
          What happened · asked <Age of={request.created_at} />
        </summary>
        <ol className="mt-1 flex flex-col gap-1 border-s ps-3">
          {history.map((step, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: steps have no id, and hold no state.
            <li key={index} className="flex justify-between gap-3">
              <bdi className="wrap-anywhere whitespace-pre-line text-ink">{step.words}</bdi>
              <Age of={step.at} />
            </li>
          ))}
        </ol>
      </details>
    </li>
  );
}

/** An answer that has been begun stays on the page, even if someone else has answered meanwhile. */
function Answer({ request: { id, status, status_since, question } }: { request: RequestView }): ReactNode {
  const perform = usePerform();
  const name = `answer:${id}`;
  const [draft] = useDraft(name);
  if (question === null && draft === undefined) return null;
  return (
    <ReplyForm
      name={name}
      label="Your answer"
      verb="Send answer"
      required
      seen={{ status, status_since, ...(question !== null && { hold: { reason: question } }) }}
      send={(reason, key, seen) => perform("cards.unblock", { id, reason, seen }, key)}
    >
      {question === null && (
        <>
          <p className="me-auto self-center text-muted">It no longer waits for your answer.</p>
          <DiscardButton>Discard draft</DiscardButton>
        </>
      )}
    </ReplyForm>
  );
}
