import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { Button } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Markdown } from "@/components/ui/markdown";
import type { CommentView } from "@/lib/model/views/history";
import { Editable } from "./editable";

/** A comment's text, which its author can edit and delete. */
export function CommentBody({ card, comment }: { card: CardDetails; comment: CommentView }): ReactNode {
  const perform = usePerform();
  const ref = { id: card.task.id, comment_id: comment.id };
  const text = comment.deleted_at ? (
    <p className="text-muted italic">This comment was deleted.</p>
  ) : (
    <Markdown text={comment.body} />
  );
  const save: Submit = (values, key) =>
    perform("cards.editComment", { ...ref, body: values.text("body"), version: Number(values.seen.version) }, key);
  const isOwn = card.own_comments.includes(comment.id) && card.moves.includes("comment");
  return (
    <div className="panel mt-1.5 px-3 py-2">
      <Editable
        draft={`comment-edit:${comment.id}`}
        seen={{ version: comment.version }}
        submit={save}
        shown={(opener) => (
          <>
            {text}
            {isOwn && !comment.deleted_at && (
              <div className="-me-1.5 -mb-1 flex justify-end">
                <Button look="quiet" aria-label="Edit the comment" {...opener}>
                  Edit
                </Button>
                <FormButton
                  button={{ look: "quiet", "aria-label": "Delete the comment", children: "Delete" }}
                  title="Delete the comment"
                  description="Only you and admins can still read its text, in the card's events. An admin can erase it for good."
                  verb="Delete"
                  danger
                  draft={false}
                  seen={{ version: comment.version }}
                  submit={({ seen }, key) =>
                    perform("cards.deleteComment", { ...ref, version: Number(seen.version) }, key)
                  }
                />
              </div>
            )}
          </>
        )}
      >
        <TextArea
          name="body"
          markdown
          label="The comment's text"
          hideLabel
          rows={4}
          required
          defaultValue={comment.body}
        />
      </Editable>
    </div>
  );
}
