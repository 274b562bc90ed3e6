import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { API_ROOT, request } from "@/components/data/api";
import { buttonClass } from "@/components/ui/button-class";
import { Dialog, FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { plural } from "@/lib/model/format";
import { boardPath } from "@/lib/model/paths";
import type { BoardView } from "@/lib/model/views/fleet";
import type { ImportResult } from "@/lib/model/views/transfer";

export function ExportLink({ board }: { board: BoardView }): ReactNode {
  return (
    <a href={`${API_ROOT}/boards/${board.slug}/export`} download className={buttonClass("quiet")}>
      Export<span className="sr-only"> {board.name}</span>
    </a>
  );
}

export function ImportButton(): ReactNode {
  const cache = useQueryClient();
  const chooser = useRef<HTMLInputElement>(null);
  const [result, setResult] = useState<ImportResult | null>(null);
  const submit: Submit = async (values, key) => {
    const slug = values.optional("as");
    const response = await request(`${API_ROOT}/board-imports?${new URLSearchParams(slug ? { as: slug } : {})}`, {
      method: "POST",
      headers: { "content-type": "application/octet-stream", "idempotency-key": key },
      body: chooser.current?.files?.[0],
    });
    const imported: ImportResult = await response.json();
    await cache.invalidateQueries({ queryKey: ["boards.list"] });
    setResult(imported);
  };
  return (
    <>
      <FormButton
        button={{ look: "quiet", children: "Import" }}
        title="Import a board"
        description="It arrives as a new board, paused, and its jobs wait to be confirmed. Its gates and jobs are commands, so import only what you trust."
        verb="Import"
        draft="board-import"
        submit={submit}
      >
        <TextField
          ref={chooser}
          name="archive"
          label="Archive"
          type="file"
          accept=".gz,.tgz,application/gzip"
          required
          className="rounded-md text-muted file:me-3 file:h-7 file:rounded-md file:border file:border-edge file:bg-surface file:px-3 file:font-medium file:text-ink"
          hint="A .tar.gz that Muster exported."
        />
        <TextField name="as" label="Slug" hint="Leave it empty to keep the board’s own, if that is free here." />
      </FormButton>
      {result && <Imported result={result} onClose={() => setResult(null)} />}
    </>
  );
}

function Imported({ result, onClose }: { result: ImportResult; onClose: () => void }): ReactNode {
  const { board, counts, files, warnings } = result;
  const arrived = `${plural(counts.Card ?? 0, "card")}, ${plural(counts.Run ?? 0, "run")} and ${plural(files, "file")}`;
  return (
    <Dialog
      title={`Imported ${board.name}`}
      description={`${arrived} arrived. Nothing starts until you resume the board.`}
      onClose={onClose}
    >
      {warnings.length > 0 && (
        <ul className="wrap-anywhere mb-4 flex list-disc flex-col gap-1 ps-5">
          {warnings.map((warning) => (
            <li key={warning}>{warning}</li>
          ))}
        </ul>
      )}
      <div className="flex justify-end">
        <Link href={boardPath(board.slug)} className={buttonClass("primary")}>
          Open the board
        </Link>
      </div>
    </Dialog>
  );
}
