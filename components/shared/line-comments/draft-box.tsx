import { Trash2 } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { Button } from "@/components/ui/button";
import { type LineComment, useLineComments } from "./drafts";

export function DraftBox({
  card,
  comment,
  ref,
}: {
  card: string;
  comment: LineComment;
  ref?: Ref<HTMLTextAreaElement>;
}): ReactNode {
  const { write, remove } = useLineComments(card);
  const place = `${comment.path}:${comment.line}`;
  return (
    <div className="flex items-start gap-1">
      <textarea
        ref={ref}
        dir="auto"
        rows={2}
        aria-label={`Comment at ${place}`}
        placeholder="Sent with the others when you request changes"
        value={comment.body}
        onChange={(event) => write(comment, event.target.value)}
        onKeyDown={({ key, ctrlKey, metaKey, nativeEvent, currentTarget }) => {
          // Leaving the box keeps the draft, and gives the keys back to the decisions.
          if (!nativeEvent.isComposing && (key === "Escape" || (key === "Enter" && (ctrlKey || metaKey))))
            currentTarget.blur();
        }}
        className="control field-sizing-content min-w-0"
      />
      <Button look="quiet" aria-label={`Remove the comment at ${place}`} onClick={() => remove([comment])}>
        <Trash2 />
      </Button>
    </div>
  );
}
