/**
 * The entry of `now` that follows `current` (`by` 1) or precedes it (-1). One that has left the list is looked for in `before`,
 * which is the list as it last held it. One that was never in it stands before the first.
 */
export function neighbour<Id>(current: Id, by: 1 | -1, before: Id[], now: Id[]): Id | undefined {
  const order = now.includes(current) ? now : before;
  const at = order.indexOf(current);
  if (at < 0) return by > 0 ? now[0] : undefined;
  const onward = by > 0 ? order.slice(at + 1) : order.slice(0, at).reverse();
  return onward.find((id) => now.includes(id));
}

/** What to open after a decision: the next entry, or at the end of the list the one before. */
export function successor<Id>(current: Id, before: Id[], now: Id[]): Id | undefined {
  return neighbour(current, 1, before, now) ?? neighbour(current, -1, before, now) ?? now.find((id) => id !== current);
}
