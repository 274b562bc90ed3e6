import { useMutation } from "@tanstack/react-query";
import { Eraser, FileText, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { upload } from "@/components/data/api";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useMe } from "@/components/data/session";
import { EraseDialog } from "@/components/shared/erase-dialog";
import { Button, showRefusal } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { FileButton } from "@/components/ui/file-button";
import { Section } from "@/components/ui/layout";
import { mayErase } from "@/lib/model/erase";
import { formatBytes } from "@/lib/model/format";

export function Attachments({ card }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const erases = mayErase(useMe());
  // The dialog outlasts the row of its file.
  const [erasing, setErasing] = useState<{ id: number; filename: string }>();
  const uploads = useMutation({
    networkMode: "always",
    async mutationFn(files: File[]) {
      for (const file of files) await upload(card.task, file).catch(showRefusal);
    },
  });
  const attach = card.moves.includes("attach") && (
    <FileButton look="quiet" busy={uploads.isPending} onFiles={uploads.mutate}>
      {uploads.isPending ? "Uploading…" : "Attach"}
    </FileButton>
  );
  return (
    <Section title="Attachments" actions={attach}>
      {card.attachments.length === 0 && <p className="text-muted">No files.</p>}
      <ul className="empty:hidden">
        {card.attachments.map(({ id, filename, url, size, uploaded_by, run_id }) => (
          <li key={id} className="flex min-h-7 items-center gap-2">
            <FileText className="size-3.5 shrink-0 text-muted" />
            <a
              href={url}
              download
              title={`${filename}, from ${uploaded_by}`}
              className="min-w-0 flex-1 truncate hover:underline"
            >
              <bdi>{filename}</bdi>
            </a>
            <span className="whitespace-nowrap text-muted text-xs">
              {run_id !== null && `run ${run_id} · `}
              {formatBytes(size)}
            </span>
            {card.removable_attachments.includes(id) && (
              <FormButton
                button={{ look: "quiet", "aria-label": `Remove ${filename}`, children: <X /> }}
                title="Remove the attachment"
                description={`${filename} is taken off the card, and can no longer be downloaded.`}
                verb="Remove"
                danger
                draft={false}
                submit={() => perform("attachments.remove", { attachment_id: id })}
              />
            )}
            {erases && (
              <Button
                look="quiet"
                aria-label={`Erase ${filename}`}
                title="Erase"
                aria-haspopup="dialog"
                onClick={() => setErasing({ id, filename })}
              >
                <Eraser />
              </Button>
            )}
          </li>
        ))}
      </ul>
      {erasing && (
        <EraseDialog
          title={`Erase ${erasing.filename}`}
          target={{ attachment_id: erasing.id }}
          onClose={() => setErasing(undefined)}
        />
      )}
    </Section>
  );
}
