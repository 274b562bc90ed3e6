import type { ReactNode } from "react";
import { TextArea } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/model/format";
import { DraftBox } from "./draft-box";
import { isWritten, useDrafts } from "./drafts";

export function RequestFields({ card }: { card: string }): ReactNode {
  const drafts = useDrafts(card);
  const hasComments = drafts.some(isWritten);
  return (
    <>
      <TextArea
        name="reason"
        label="What should change"
        required={!hasComments}
        hint={hasComments && "Optional. Your line comments go with it."}
      />
      {drafts.map((draft) => (
        <div key={JSON.stringify({ ...draft, body: null })} className="flex flex-col gap-1">
          <code className="truncate text-xs">
            {draft.path}:{draft.line} <span className="text-muted">{draft.quote}</span>
          </code>
          <DraftBox card={card} draft={draft} />
        </div>
      ))}
    </>
  );
}

export function UnsentWarning({ card }: { card: string }): ReactNode {
  const count = useDrafts(card).filter(isWritten).length;
  return (
    count > 0 && (
      <Notice tone="warn">
        {plural(count, "line comment")} will not be sent. Request changes to send your comments.
      </Notice>
    )
  );
}
