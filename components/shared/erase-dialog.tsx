import { useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { read } from "@/components/data/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Input } from "@/lib/api/operations/types";
import { erasureSections } from "@/lib/model/erase";
import type { ErasureView } from "@/lib/model/views/erase";

interface EraseProps {
  title: string;
  target: Input<"erase.run">;
  onClose: (erased: boolean) => void;
}

/** Shows where a text or a file occurs, erases it on request, and then shows what is left to do. */
export function EraseDialog({ title, target, onClose }: EraseProps): ReactNode {
  const cache = useQueryClient();
  const [outcome, setOutcome] = useState<ErasureView>();
  // The search reads everything, so it is made once. Its key does not hold the text.
  const preview = useQuery({
    queryKey: ["erase.preview", useId()],
    queryFn: () => read("erase.preview", target),
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
  const shown = outcome ?? preview.data;
  const close = (): void => onClose(outcome !== undefined);
  const erase = async (): Promise<void> => {
    setOutcome(await read("erase.run", target));
    // Logs and files that are on the page hold it too.
    void cache.invalidateQueries();
  };
  return (
    <Dialog wide title={title} description={outcome ? "It is erased." : "Erasing cannot be undone."} onClose={close}>
      <Form draft={false} className="flex flex-col gap-4" submit={erase}>
        {preview.error && <Notice tone="danger">{preview.error.message}</Notice>}
        {!shown && !preview.error && <p className="text-muted">Searching the database, files, logs and backups…</p>}
        {(shown ? erasureSections(shown) : []).map(({ heading, lines }) => (
          <section key={heading}>
            <h3 className="font-medium">{heading}</h3>
            <ul className="wrap-anywhere list-disc ps-5 text-muted">
              {lines.map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ul>
          </section>
        ))}
        <FormError />
        <div className="flex justify-end gap-2">
          <Button onClick={close}>{outcome ? "Done" : "Cancel"}</Button>
          {shown && !outcome && <SubmitButton look="danger">Erase</SubmitButton>}
        </div>
      </Form>
    </Dialog>
  );
}
