import { Trash2 } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { Button } from "@/components/ui/button";
import { type Draft, setDraft } from "./drafts";

export function DraftBox({
  card,
  draft,
  ref,
}: {
  card: string;
  draft: Draft;
  ref?: Ref<HTMLTextAreaElement>;
}): ReactNode {
  const place = `${draft.path}:${draft.line}`;
  return (
    <div className="flex items-start gap-1">
      <textarea
        ref={ref}
        dir="auto"
        rows={2}
        aria-label={`Comment at ${place}`}
        placeholder="Sent with the others when you request changes"
        value={draft.body}
        onChange={(event) => setDraft(card, draft, event.target.value)}
        onKeyDown={({ key, ctrlKey, metaKey, nativeEvent, currentTarget }) => {
          // Leaving the box keeps the draft, and gives the keys back to the decisions.
          if (!nativeEvent.isComposing && (key === "Escape" || (key === "Enter" && (ctrlKey || metaKey))))
            currentTarget.blur();
        }}
        className="control field-sizing-content min-w-0"
      />
      <Button look="quiet" aria-label={`Remove the comment at ${place}`} onClick={() => setDraft(card, draft, null)}>
        <Trash2 />
      </Button>
    </div>
  );
}
