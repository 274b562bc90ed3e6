"use client";

import { Paperclip, Send } from "lucide-react";
import type { ReactNode } from "react";
import { attachmentUrl } from "@/components/data/api";
import { usePerform, useSeeded } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { Age } from "@/components/ui/age";
import { buttonClass } from "@/components/ui/button-class";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Badge, type Tone } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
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
  const ask = useCan("create") && board && (
    <Link href={newCardPath(board)} className={buttonClass()}>
      Ask for something
    </Link>
  );
  return (
    <Page title="My requests" narrow actions={items.length > 0 && ask}>
      {items.length === 0 ? (
        <Empty icon={Send} title={page.before ? "That is all" : "You have asked for nothing yet"} actions={ask}>
          What you ask for appears here, with where it stands, any question for you, and the result.
        </Empty>
      ) : (
        <Rows>
          {items.map((request) => (
            <RequestRow key={request.id} request={request} />
          ))}
        </Rows>
      )}
      <Pager first={page.before ? "/requests" : undefined} next={next ? `/requests?before=${next}` : undefined} />
    </Page>
  );
}

function RequestRow({ request }: { request: RequestView }): ReactNode {
  const { id, board, title, status, status_since, state, words, question, result, files, history } = request;
  const perform = usePerform();
  const frozen = useBoards().some(({ slug, archived }) => slug === board && archived);
  const mayAnswer = useCan("tend") && !frozen;
  const [label, tone] = STATES[state];
  const said = question ?? result;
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
      {question !== null && mayAnswer && (
        <ReplyForm
          name={`answer:${id}`}
          label="Your answer"
          verb="Send answer"
          required
          send={(reason, key) =>
            perform("cards.unblock", { id, reason, seen: { status, status_since, hold: { reason: question } } }, key)
          }
        />
      )}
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
              <bdi className="wrap-anywhere text-ink">{step.words}</bdi>
              <Age of={step.at} />
            </li>
          ))}
        </ol>
      </details>
    </li>
  );
}
