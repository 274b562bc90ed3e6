import type { ReactNode } from "react";
import { Rows } from "@/components/ui/layout";
import { Steady, useSteadyList } from "@/components/ui/steady";

interface LiveRowsProps<Entry> {
  /** Undefined while it loads. */
  of: readonly Entry[] | undefined;
  keyOf: (entry: Entry) => string | number;
  /** Whatever turns one of its buttons into another. */
  stateOf?: (entry: Entry) => unknown;
  empty?: ReactNode;
  children: (entry: Entry) => ReactNode;
}

const NONE: never[] = [];

/** Rows that others may change at any time. One that goes keeps its place, and its dialog, while it is in use. */
export function LiveRows<Entry>({ of, keyOf, stateOf, empty, children }: LiveRowsProps<Entry>): ReactNode {
  const { props, rows } = useSteadyList<Entry>(of ?? NONE, keyOf);
  if (rows.length === 0) return of && empty;
  return (
    <Rows {...props}>
      {rows.map(({ key, entry, gone }) => (
        <Steady key={key} identity={`${key} ${stateOf?.(entry)}`} gone={gone}>
          {children(entry)}
        </Steady>
      ))}
    </Rows>
  );
}
