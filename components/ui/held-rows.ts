/**
 * `still`: someone is pointing or typing, so nothing may move. `kept`: they have paused in a field or a dialog, which
 * must stay where it is, but must not keep news from them for ever.
 */
export type Hold = "none" | "kept" | "still";

export interface HeldRow<Entry> {
  key: string | number;
  /** As it is now, or as it last was. */
  entry: Entry;
  gone: boolean;
}

export function heldRows<Entry>(shown: HeldRow<Entry>[], live: HeldRow<Entry>[], hold: Hold): HeldRow<Entry>[] {
  if (hold === "none" || shown.length === 0) return live;
  const unplaced = new Map(live.map((row) => [row.key, row]));
  const placed = shown.map((row) => unplaced.get(row.key) ?? { ...row, gone: true });
  for (const { key } of shown) unplaced.delete(key);
  return hold === "still" ? placed : [...placed, ...unplaced.values()];
}
