import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { Button } from "@/components/ui/button";
import { Key, useKey } from "@/components/ui/keys";
import { Rows, Section } from "@/components/ui/layout";
import { Pending } from "@/components/ui/pending";
import { Steady, useSteadyList } from "@/components/ui/steady";
import type { ChangeView, SiteView } from "@/lib/model/views/doc-watch";
import { HeldBar } from "./held-bar";
import { HeldRow } from "./held-row";

const NONE: ChangeView[] = [];

export function HeldPages({ site, sites }: { site?: number; sites: SiteView[] }): ReactNode {
  const query = useOperation("docs.held", { site });
  const mayDecide = useCan("review");
  const [stepped, setStepped] = useState<{ id: string; place: number }>();
  const [ticked, setTicked] = useState<string[]>([]);
  const { items = NONE, total = 0 } = query.data ?? {};
  const { props, rows } = useSteadyList(items, ({ id }) => id);

  // When the open page is decided, the one that takes its place opens.
  const found = items.findIndex(({ id }) => id === stepped?.id);
  const place = found === -1 ? Math.min(stepped?.place ?? 0, items.length - 1) : found;
  const current = items[place];
  const selected = items.filter(({ id }) => ticked.includes(id));
  // The bar waits for a moment whenever it comes to stand for a page that the reader did not choose.
  const [arrival, setArrival] = useState("");
  const unchosen = current && current.id !== stepped?.id ? `${current.id} after ${stepped?.id}` : arrival;
  if (unchosen !== arrival) setArrival(unchosen);
  const lostSelection = ticked.length > 0 && selected.length === 0;
  const stepTo = (to: number): void => {
    const page = items[to];
    if (page) setStepped({ id: page.id, place: to });
  };
  const toggle = (id: string): void =>
    setTicked((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]));
  const whole = selected.length === items.length;
  const toggleAll = (): void => setTicked(whole ? [] : items.map(({ id }) => id));
  useKey("j", () => stepTo(place + 1));
  useKey("k", () => stepTo(place - 1));
  useKey("x", () => current && toggle(current.id), mayDecide);
  useKey("a", toggleAll, mayDecide);

  const actions = current && mayDecide && (
    <div className="flex items-center gap-3">
      <span className="text-muted text-xs max-md:hidden">
        <Key>j</Key> <Key>k</Key> step · <Key>x</Key> select
      </span>
      <Button onClick={toggleAll}>
        {whole ? "Select none" : `Select all ${items.length}`} <Key>a</Key>
      </Button>
    </div>
  );
  const scanning = sites.some(({ scan }) => scan?.ended_at === null);
  return (
    <Section title="Waiting for a reviewer" actions={actions}>
      {!query.data && <Pending query={query} />}
      {query.data && rows.length === 0 && (
        <p className="text-muted">
          {scanning ? "Pages appear here as they are read." : "No page waits for a decision."}
        </p>
      )}
      {rows.length > 0 && (
        <Rows {...props}>
          {rows.map(({ key, entry: page, gone }) => (
            <Steady key={key} identity={page.id} gone={gone}>
              <HeldRow
                page={page}
                open={page.id === current?.id}
                followed={stepped !== undefined}
                selected={mayDecide ? ticked.includes(page.id) : undefined}
                onOpen={() => stepTo(items.findIndex(({ id }) => id === page.id))}
                onSelect={() => toggle(page.id)}
              />
            </Steady>
          ))}
        </Rows>
      )}
      {total > items.length && <p className="text-muted">{total - items.length} more follow once these are decided.</p>}
      {current && mayDecide && (
        <Steady identity={`${unchosen} ${lostSelection}`}>
          <HeldBar pages={selected.length > 0 ? selected : [current]} ticked={selected.length > 0} />
        </Steady>
      )}
    </Section>
  );
}
