import { Refusal } from "@/lib/model/errors";

const LONGEST_PATH_SHOWN = 50;

/** The same nodes, each after those that it needs, and otherwise as given. A need that is no key is passed over. */
export function parentsFirst<Node extends { key: string }>(
  nodes: readonly Node[],
  needsOf: (node: Node) => readonly string[],
): Node[] {
  const byKey = new Map(nodes.map((node) => [node.key, node]));
  const placed = new Set<Node>();
  const entered = new Set<Node>();
  // A stack of its own, because a chain may be longer than the call stack.
  const trail: { node: Node; needs: Iterator<string> }[] = [];
  const enter = (node: Node | undefined): void => {
    if (!node || placed.has(node)) return;
    if (entered.has(node)) {
      const keys = trail.map((step) => step.node.key);
      throw cycle([...keys.slice(keys.indexOf(node.key)), node.key].reverse());
    }
    entered.add(node);
    trail.push({ node, needs: needsOf(node).values() });
  };
  for (const node of nodes) {
    enter(node);
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const need = step.needs.next();
      if (need.done) {
        placed.add(step.node);
        trail.pop();
      } else enter(byKey.get(need.value));
    }
  }
  return [...placed];
}

function cycle(path: string[]): Refusal {
  const shown = path.length > LONGEST_PATH_SHOWN ? [...path.slice(0, LONGEST_PATH_SHOWN), "…", path[0]] : path;
  return new Refusal("conflict", `The cards wait for each other in a cycle: ${shown.join(" → ")}.`);
}
