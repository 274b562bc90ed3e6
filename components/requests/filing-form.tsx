import clsx from "clsx";
import { Lock } from "lucide-react";
import { type ClipboardEvent, type DragEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Form, FormError } from "@/components/ui/form";
import { FormValues } from "@/components/ui/form-values";
import { Empty } from "@/components/ui/layout";
import type { BoardView } from "@/lib/model/views/fleet";
import { useDraft } from "./draft";
import { FileList, useFiles } from "./files";

interface FilingFormProps {
  /** Under which its draft is kept. */
  name: string;
  onValues(values: FormValues): void;
  /** Makes the card, and goes to the next page. */
  file(values: FormValues, uploads: number[], idempotencyKey: string): Promise<void>;
  children: ReactNode;
  footer: ReactNode;
}

/** What every form that makes a card shares: a saved draft, pasted and dropped files, and one card however often it is sent. */
export function FilingForm({ name, onValues, file, children, footer }: FilingFormProps): ReactNode {
  const files = useFiles((sent) => draft.save(sent));
  const draft = useDraft(name, (form, sent) => {
    files.restore(sent);
    onValues(new FormValues(form));
  });
  const [dropping, setDropping] = useState(false);

  function take(event: ClipboardEvent | DragEvent, data: DataTransfer): void {
    if (data.files.length === 0) return;
    // Cells and paragraphs are copied as text with a picture of it, and the text is what is meant.
    if (event.type === "paste" && data.types.includes("text/html") && data.getData("text/plain")) return;
    event.preventDefault();
    files.add([...data.files]);
  }
  function discard(): void {
    draft.form.current?.reset();
    files.restore([]);
    draft.clear();
    if (draft.form.current) onValues(new FormValues(draft.form.current));
  }

  return (
    <Form
      ref={draft.form}
      after="leave"
      submit={async (values, key) => {
        const uploads = await files.arrived();
        await file(values, uploads, draft.key() ?? key);
        draft.clear();
      }}
      onChange={(event) => {
        draft.save();
        onValues(new FormValues(event.currentTarget));
      }}
      onPaste={(event) => take(event, event.clipboardData)}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        setDropping(true);
      }}
      onDragLeave={() => setDropping(false)}
      onDrop={(event) => {
        setDropping(false);
        take(event, event.dataTransfer);
      }}
      className={clsx("panel flex flex-col gap-4 p-4 md:p-5", dropping && "outline-2 outline-accent outline-dashed")}
    >
      {draft.restored && (
        <div className="flex items-center justify-between gap-2 rounded-md bg-sunken py-1 ps-3 pe-1 text-muted">
          Your draft was kept.
          <Button look="quiet" onClick={discard}>
            Discard draft
          </Button>
        </div>
      )}
      {children}
      <FileList files={files} />
      <FormError />
      <div className="flex flex-wrap items-center justify-end gap-2 border-t pt-4">{footer}</div>
    </Form>
  );
}

export function CannotFile({ board }: { board: BoardView }): ReactNode {
  return (
    <Empty icon={Lock} title="You cannot add cards here">
      {board.archived
        ? "This board is archived. An admin can restore it."
        : "That takes the role member. Ask an admin for it."}
    </Empty>
  );
}
