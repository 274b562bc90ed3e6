import clsx from "clsx";
import { Lock } from "lucide-react";
import { type ClipboardEvent, type DragEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { DraftNotice, Form, FormError } from "@/components/ui/form";
import { FormValues } from "@/components/ui/form-values";
import { Empty } from "@/components/ui/layout";
import type { BoardView } from "@/lib/model/views/fleet";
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
  const files = useFiles(name);
  const form = useRef<HTMLFormElement>(null);
  const [dropping, setDropping] = useState(false);

  function report(): void {
    if (form.current) onValues(new FormValues(form.current));
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is for defaults, and what was typed before the scripts ran.
  useEffect(report, [name]);

  function take(event: ClipboardEvent | DragEvent, data: DataTransfer): void {
    if (data.files.length === 0) return;
    // Cells and paragraphs are copied as text with a picture of it, and the text is what is meant.
    if (event.type === "paste" && data.types.includes("text/html") && data.getData("text/plain")) return;
    event.preventDefault();
    files.add([...data.files]);
  }
  function discard(): void {
    files.set([]);
    report();
  }

  return (
    <Form
      ref={form}
      draft={name}
      after="leave"
      submit={async (values, key) => {
        await file(values, await files.arrived(), key);
        files.set([]);
      }}
      onChange={report}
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
      <DraftNotice onDiscard={discard} kept={files.restored} />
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
