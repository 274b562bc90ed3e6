import type { ReactNode } from "react";
import type { LinkKind } from "@/lib/model/statuses";

export interface GraphLink {
  parent: string;
  child: string;
  kind: LinkKind;
}

export interface GraphCard {
  id: string;
  title: string;
  icon: ReactNode;
  detail: string;
  look?: Look;
}

export type Look = "selected" | "lit" | "faulty" | "faded";

/** Everything that a card waits for, however indirectly, nearest first. */
export function holdersOf(id: string, links: GraphLink[]): string[] {
  const found = new Set([id]);
  for (const waiting of found) {
    for (const { parent, child, kind } of links) if (child === waiting && kind === "gates") found.add(parent);
  }
  return [...found].slice(1);
}
