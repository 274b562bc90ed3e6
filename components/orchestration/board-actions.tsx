import type { ReactNode } from "react";
import { SwarmButton } from "./swarm";

export function BoardActions({ board }: { board: string }): ReactNode {
  return <SwarmButton board={board} />;
}
