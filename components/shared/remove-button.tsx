import type { ReactNode } from "react";
import { useOperation } from "@/components/data/operations";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Scroller } from "@/components/ui/scroller";
import { Steady } from "@/components/ui/steady";
import type { DependentView, Removable } from "@/lib/model/dependents";
import { pick, type Seen } from "@/lib/model/seen";

interface RemoveProps {
  subject: Removable;
  title: string;
  description: string;
  verb?: string;
  /** What the page shows of the subject itself. */
  seen?: Seen;
  /** It cannot be removed while anything depends on it. */
  onlyUnused?: boolean;
  remove(shown: { seen: Seen; dependents: string[] }, idempotencyKey: string): Promise<unknown>;
}

/** Shows what depends on a setting, and removes it only while nothing else has come to. */
export function RemoveButton({ button, ...props }: RemoveProps & { button?: ButtonProps }): ReactNode {
  return (
    <DialogButton look="quiet" {...button} dialog={(onClose) => <RemoveDialog {...props} onClose={onClose} />}>
      {button?.children ?? props.verb ?? "Remove"}
    </DialogButton>
  );
}

function RemoveDialog({
  subject,
  verb = "Remove",
  seen = {},
  onlyUnused,
  remove,
  ...dialog
}: RemoveProps & { onClose: () => void }): ReactNode {
  const query = useOperation("dependents.list", subject, { gcTime: 0 });
  const dependents = query.data;
  const keys = dependents?.map(({ key }) => key) ?? [];
  // A refusal tells the form of new dependents too, but those count as seen only once they are listed.
  const submit: Submit = (values, key) =>
    remove({ seen: pick(values.seen, Object.keys(seen)), dependents: keys }, key).then(dialog.onClose);
  const isHeld = onlyUnused && keys.length > 0;
  return (
    <Dialog {...dialog}>
      <Form draft={false} seen={seen} seenOnOpening className="flex flex-col gap-4" submit={submit}>
        {dependents ? <Dependents of={dependents} /> : <Pending query={query} />}
        {isHeld && <Notice tone="warn">It cannot be removed while these use it.</Notice>}
        <FormError />
        <div className="flex justify-end gap-2">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Steady identity={keys.join() || undefined}>
            <SubmitButton look="danger" disabled={!dependents || isHeld}>
              {verb}
            </SubmitButton>
          </Steady>
        </div>
      </Form>
    </Dialog>
  );
}

function Dependents({ of: dependents }: { of: DependentView[] }): ReactNode {
  if (dependents.length === 0) return <Notice>Nothing depends on it.</Notice>;
  return (
    <Section title="What depends on it">
      <Scroller as="div" className="max-h-[45vh] overflow-y-auto">
        <Rows>
          {dependents.map(({ key, label, board, path, effect, breaks }) => (
            <li key={key} className="wrap-anywhere px-3.5 py-2">
              <div className="font-medium first-letter:uppercase">
                {path ? (
                  <Link href={path} target="_blank" className="hover:underline">
                    {label}
                  </Link>
                ) : (
                  label
                )}
              </div>
              <p className="text-muted text-xs/5">
                {board && key !== `board:${board}` && `${board} · `}
                <span className={breaks ? "text-danger" : undefined}>{effect}</span>
              </p>
            </li>
          ))}
        </Rows>
      </Scroller>
    </Section>
  );
}
