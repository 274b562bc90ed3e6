/** Boxes cannot show an order, so the entries that were there keep theirs, and new ones follow. */
export function inOrderOf<Value extends string>(before: unknown, chosen: Value[]): Value[] {
  const kept = Array.isArray(before) ? before.filter((value) => chosen.includes(value)) : [];
  return [...new Set<Value>([...kept, ...chosen])];
}
