import { type ReactNode, useRef } from "react";
import { read } from "@/components/data/api";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { Button } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Markdown } from "@/components/ui/markdown";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { CommentView } from "@/lib/model/views/history";
import { Editable } from "./editable";

const QUOTED_CHARACTERS = 600;

/** A comment's text, which its author can edit and delete. */
export function CommentBody({ card, comment }: { card: CardDetails; comment: CommentView }): ReactNode {
  const perform = usePerform();
  // The version that the edit began from. The comment itself follows the stream meanwhile.
  const seen = useRef(comment.version);
  const ref = { id: card.task.id, comment_id: comment.id };
  const text = comment.deleted_at ? (
    <p className="text-muted italic">This comment was deleted.</p>
  ) : (
    <Markdown text={comment.body} />
  );
  const save: Submit = async (values, key) => {
    try {
      await perform("cards.editComment", { ...ref, body: values.text("body"), version: seen.current }, key);
    } catch (error) {
      if (!isRefusal(error, "conflict")) throw error;
      const now = (await read("cards.show", { id: ref.id })).comments.find(({ id }) => id === comment.id);
      if (!now || now.deleted_at || now.version === seen.current) throw error;
      seen.current = now.version;
      const quoted = clip(now.body, QUOTED_CHARACTERS);
      throw new Refusal("conflict", `The comment was changed meanwhile, to “${quoted}”. Save again to replace that.`);
    }
  };
  const isOwn = card.own_comments.includes(comment.id) && card.moves.includes("comment");
  return (
    <div className="panel mt-1.5 px-3 py-2">
      <Editable
        submit={save}
        shown={(opener) => (
          <>
            {text}
            {isOwn && !comment.deleted_at && (
              <div className="-me-1.5 -mb-1 flex justify-end">
                <Button
                  look="quiet"
                  aria-label="Edit the comment"
                  ref={opener.ref}
                  onClick={() => {
                    seen.current = comment.version;
                    opener.onClick();
                  }}
                >
                  Edit
                </Button>
                <FormButton
                  button={{ look: "quiet", "aria-label": "Delete the comment", children: "Delete" }}
                  title="Delete the comment"
                  description="Only you and admins can still read its text, in the card's events. An admin can erase it for good."
                  verb="Delete"
                  danger
                  submit={(_values, key) => perform("cards.deleteComment", { ...ref, version: comment.version }, key)}
                />
              </div>
            )}
          </>
        )}
      >
        <TextArea name="body" label="The comment's text" hideLabel rows={4} required defaultValue={comment.body} />
      </Editable>
    </div>
  );
}
