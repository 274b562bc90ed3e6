import { FileText, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { API_ROOT, request, requireAttachable } from "@/components/data/api";
import { useDraft } from "@/components/data/drafts";
import { Button, showRefusal } from "@/components/ui/button";
import { FileButton } from "@/components/ui/file-button";
import type { Output } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { MOST_FILES } from "@/lib/model/forms";

type Sent = Output<"uploads.add">;

const THUMBNAIL_PIXELS = 64;

interface Files {
  sent: Sent[];
  sending: number;
  /** Some of them are from an earlier draft. */
  restored: boolean;
  /** The files that were added since the page loaded, by the id of their upload. */
  originals: Map<number, File>;
  add(files: File[]): void;
  set(files: Sent[]): void;
  /** The ids, once every file has arrived. Fails if one of those still on their way does. */
  arrived(): Promise<number[]>;
}

/** Sends each file as soon as it is added, so that a draft keeps it and the card is made with it. */
export function useFiles(draft: string): Files {
  const [sent = [], place] = useDraft<Sent[]>(`files:${draft}`);
  const [sending, setSending] = useState(0);
  const [held] = useState(() => ({ originals: new Map<number, File>(), transfers: new Set<Promise<void>>() }));
  // A transfer outlasts the render that began it.
  const kept = (): Sent[] => place.read() ?? [];
  const set = (files: Sent[]): void => place.write(files.length > 0 ? files : undefined);

  async function send(file: File): Promise<void> {
    requireAttachable(file);
    if (kept().length + held.transfers.size >= MOST_FILES) {
      throw new Refusal("too_large", `${file.name} was left out: a form takes ${MOST_FILES} files at most.`);
    }
    const url = `${API_ROOT}/uploads?${new URLSearchParams({ filename: file.name })}`;
    const headers = { "content-type": "application/octet-stream" };
    const upload: Sent = await (await request(url, { method: "POST", headers, body: file })).json();
    held.originals.set(upload.id, file);
    set([...kept(), upload]);
  }
  function add(files: File[]): void {
    for (const file of files) {
      const transfer = send(file);
      held.transfers.add(transfer);
      void transfer.catch(showRefusal).then(() => {
        held.transfers.delete(transfer);
        setSending(held.transfers.size);
      });
    }
    setSending(held.transfers.size);
  }
  async function arrived(): Promise<number[]> {
    await Promise.all(held.transfers);
    return kept().map(({ id }) => id);
  }
  const restored = sent.some(({ id }) => !held.originals.has(id));
  return { sent, sending, restored, originals: held.originals, add, set, arrived };
}

export function FileList({ files }: { files: Files }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      {files.sent.length > 0 && (
        <ul aria-label="Attached files" className="grid gap-2 sm:grid-cols-2">
          {files.sent.map((file) => (
            <li key={file.id} className="flex min-w-0 items-center gap-2 rounded-md border p-1.5">
              <Thumbnail file={files.originals.get(file.id)} />
              <bdi className="truncate">{file.filename}</bdi>
              <span className="flex-1 whitespace-nowrap text-muted text-xs">{formatBytes(file.size)}</span>
              <Button
                look="quiet"
                aria-label={`Remove ${file.filename}`}
                onClick={() => files.set(files.sent.filter((other) => other !== file))}
              >
                <X />
              </Button>
            </li>
          ))}
        </ul>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <FileButton onFiles={files.add}>Attach files</FileButton>
        <span aria-live="polite" className="text-muted text-xs">
          {files.sending > 0 ? "Sending…" : "or paste or drop images here"}
        </span>
      </div>
    </div>
  );
}

/** Drawn on a canvas, because the page's content policy lets no blob: address load. */
function Thumbnail({ file }: { file?: File }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [drawn, setDrawn] = useState(false);
  useEffect(() => {
    if (!file?.type.startsWith("image/")) return;
    createImageBitmap(file).then(
      (image) => {
        const side = Math.min(image.width, image.height);
        canvas.current?.getContext("2d")?.drawImage(image, 0, 0, side, side, 0, 0, THUMBNAIL_PIXELS, THUMBNAIL_PIXELS);
        image.close();
        setDrawn(true);
      },
      () => setDrawn(false),
    );
  }, [file]);
  return (
    <span aria-hidden className="grid size-8 shrink-0 place-items-center overflow-hidden rounded bg-sunken text-muted">
      <canvas ref={canvas} width={THUMBNAIL_PIXELS} height={THUMBNAIL_PIXELS} hidden={!drawn} className="size-8" />
      {!drawn && <FileText className="size-4" />}
    </span>
  );
}
