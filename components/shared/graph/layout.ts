import { Graph, layout } from "@dagrejs/dagre";
import type { GraphLink } from "./model";

export const CARD = { width: 224, height: 68 };
const GAP = { x: 56, y: 20 };
const ROW_WIDTH = 4 * (CARD.width + GAP.x);

type Pair = Pick<GraphLink, "parent" | "child">;
export type Positions = Map<string, { x: number; y: number }>;

/** Parents go to the left of their children. Each group of linked cards is laid out alone, and the groups in rows. */
export function arrange(ids: string[], links: Pair[]): Positions {
  const positions: Positions = new Map();
  const corner = { x: 0, y: 0 };
  let bottom = 0;
  for (const group of groupsOf(ids, links).sort((a, b) => b.size - a.size)) {
    const graph = new Graph().setGraph({ rankdir: "LR", ranksep: GAP.x, nodesep: GAP.y });
    for (const id of group) graph.setNode(id, { ...CARD });
    for (const { parent, child } of links) if (group.has(child)) graph.setEdge(parent, child, {});
    layout(graph);
    const { width = 0, height = 0 } = graph.graph();
    if (corner.x > 0 && corner.x + width > ROW_WIDTH) Object.assign(corner, { x: 0, y: bottom + 2 * GAP.y });
    for (const id of group) {
      const { x = 0, y = 0 } = graph.node(id);
      positions.set(id, { x: corner.x + x - CARD.width / 2, y: corner.y + y - CARD.height / 2 });
    }
    corner.x += width + GAP.x;
    bottom = Math.max(bottom, corner.y + height);
  }
  return positions;
}

function groupsOf(ids: string[], links: Pair[]): Set<string>[] {
  const groups: Set<string>[] = [];
  for (const id of ids) {
    if (groups.some((group) => group.has(id))) continue;
    const group = new Set([id]);
    for (const member of group) {
      for (const { parent, child } of links) if (parent === member || child === member) group.add(parent).add(child);
    }
    groups.push(group);
  }
  return groups;
}
