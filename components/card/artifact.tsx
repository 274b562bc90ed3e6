import clsx from "clsx";
import { ChevronRight, Download } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { attachmentUrl } from "@/components/data/api";
import { useOperation } from "@/components/data/operations";
import { buttonClass } from "@/components/ui/button-class";
import { Options } from "@/components/ui/fields";
import { Markdown } from "@/components/ui/markdown";
import { Pending } from "@/components/ui/pending";
import { Scroller } from "@/components/ui/scroller";
import { isRefusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { ENCODINGS, type Encoding, MOST_PREVIEW_BYTES } from "@/lib/model/previews";
import type { ArtifactView } from "@/lib/model/views/history";

const Table = lazy(() => import("./table"));

// An <img> runs no script and loads nothing, whatever an SVG holds.
const IMAGE = /^image\/(png|jpeg|gif|webp|avif|svg\+xml)\b/;

export function Artifact({
  artifact,
  board,
  startsOpen = false,
}: {
  artifact: ArtifactView;
  board: string;
  startsOpen?: boolean;
}): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const url = attachmentUrl(board, artifact.attachment_id);
  return (
    <div className="panel">
      <div className="flex items-center pe-1.5">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-10 min-w-0 flex-1 items-center gap-1.5 rounded-lg px-3.5"
        >
          <ChevronRight className={clsx("size-3.5 shrink-0 text-muted", open && "rotate-90")} />
          <bdi className="truncate font-medium">{artifact.filename}</bdi>
          <span className="whitespace-nowrap text-muted text-xs">{formatBytes(artifact.size)}</span>
        </button>
        <a href={url} download aria-label={`Download ${artifact.filename}`} className={buttonClass("quiet")}>
          <Download />
        </a>
      </div>
      {open && (
        <div className="border-t p-3.5">
          <Preview artifact={artifact} url={url} />
        </div>
      )}
    </div>
  );
}

function Preview({ artifact, url }: { artifact: ArtifactView; url: string }): ReactNode {
  if (IMAGE.test(artifact.content_type)) {
    // biome-ignore lint/performance/noImgElement: a private file of unknown size cannot go through Next's optimiser.
    return <img src={url} alt={artifact.filename} className="max-h-[70vh] max-w-full rounded bg-white" />;
  }
  if (artifact.size > MOST_PREVIEW_BYTES)
    return <p className="text-muted">It is too large to show here. Download it.</p>;
  return <TextFile artifact={artifact} />;
}

function TextFile({ artifact: { attachment_id, content_type } }: { artifact: ArtifactView }): ReactNode {
  const [chosen, choose] = useState<Encoding>();
  const query = useOperation("attachments.text", { attachment_id, encoding: chosen });
  const { data, error } = query;
  const encoding = data?.encoding ?? chosen;
  return (
    <>
      {data ? (
        <TextPreview text={data.text} type={content_type} />
      ) : isRefusal(error, "invalid") ? (
        <p className="text-muted">{error.message}</p>
      ) : (
        <Pending query={query} />
      )}
      {encoding && (chosen || encoding !== "utf-8" || data?.text.includes("\uFFFD")) && (
        <label className="mt-2 flex items-center gap-2 whitespace-nowrap text-muted text-xs">
          Read as
          <select
            className="control w-auto min-w-0"
            value={encoding}
            onChange={({ target }) => choose(target.value as Encoding)}
          >
            <Options of={ENCODINGS} />
          </select>
        </label>
      )}
    </>
  );
}

function TextPreview({ text, type }: { text: string; type: string }): ReactNode {
  if (text === "") return <p className="text-muted">The file is empty.</p>;
  if (type.startsWith("text/markdown")) return <Markdown text={text} />;
  if (!/^text\/(csv|tab-separated-values)\b/.test(type))
    return <Scroller className="max-h-[70vh] overflow-auto text-xs">{text}</Scroller>;
  return (
    <Suspense>
      <Table text={text} />
    </Suspense>
  );
}
