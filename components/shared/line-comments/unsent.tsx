import type { ReactNode } from "react";
import { Checkbox, TextArea } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/model/format";
import { DraftBox } from "./draft-box";
import { type CommentTarget, isWritten, keyOfPlace, type LineComment, useLineComments } from "./drafts";

export function RequestFields({ card, handoff }: CommentTarget): ReactNode {
  const { all } = useLineComments(card);
  const hasComments = all.some(isWritten);
  return (
    <>
      <TextArea
        name="reason"
        markdown
        label="What should change"
        required={!hasComments}
        hint={hasComments && "Optional if a line comment goes with it."}
      />
      {all.map((comment) => (
        <div key={keyOfPlace(comment)} className="flex flex-col gap-1">
          <code className="truncate text-xs">
            {comment.path}:{comment.line} <span className="text-muted">{comment.quote}</span>
          </code>
          <DraftBox card={card} comment={comment} />
          {comment.handoff !== handoff && (
            <Checkbox
              name="carried"
              value={keyOfPlace(comment)}
              label="Send this too"
              hint="You wrote it on an earlier hand-off, and its line may have changed."
            />
          )}
        </div>
      ))}
    </>
  );
}

/** Those on this hand-off, and the earlier ones that were ticked in `RequestFields`. */
export function chosenComments(all: LineComment[], { handoff }: CommentTarget, values: FormValues): LineComment[] {
  const carried = values.all("carried");
  return all.filter((comment) => comment.handoff === handoff || carried.includes(keyOfPlace(comment)));
}

export function UnsentWarning({ card }: { card: string }): ReactNode {
  const count = useLineComments(card).all.filter(isWritten).length;
  return (
    count > 0 && (
      <Notice tone="warn">
        {plural(count, "line comment")} will not be sent. Request changes to send your comments.
      </Notice>
    )
  );
}
