export interface Edge {
  parentId: string;
  childId: string;
}

/** Those of `added` that would close a cycle, taken in order. `existing` has none. */
export function closingEdges(existing: readonly Edge[], added: readonly Edge[]): Set<Edge> {
  const suspects = belowCycles([...existing, ...added]);
  const isSuspect = ({ parentId }: Edge): boolean => suspects.has(parentId);
  const children = childrenBy(existing.filter(isSuspect));
  const closing = new Set<Edge>();
  for (const edge of added.filter(isSuspect)) {
    const reached = new Set([edge.childId]);
    for (const id of reached) for (const child of children.get(id) ?? []) reached.add(child);
    if (reached.has(edge.parentId)) closing.add(edge);
    else children.set(edge.parentId, [...(children.get(edge.parentId) ?? []), edge.childId]);
  }
  return closing;
}

/** Peels off cards without parents until none is left, which on a sound board leaves nothing to search. */
function belowCycles(edges: readonly Edge[]): Set<string> {
  const children = childrenBy(edges);
  const parents = new Map<string, number>();
  for (const { childId } of edges) parents.set(childId, (parents.get(childId) ?? 0) + 1);
  const free = [...children.keys()].filter((id) => !parents.has(id));
  for (const id of free) {
    for (const child of children.get(id) ?? []) {
      const left = (parents.get(child) ?? 0) - 1;
      if (left > 0) parents.set(child, left);
      else if (parents.delete(child)) free.push(child);
    }
  }
  return new Set(parents.keys());
}

function childrenBy(edges: readonly Edge[]): Map<string, string[]> {
  const children = new Map<string, string[]>();
  for (const { parentId, childId } of edges) {
    const list = children.get(parentId) ?? [];
    list.push(childId);
    children.set(parentId, list);
  }
  return children;
}
