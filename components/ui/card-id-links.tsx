import type { ReactNode } from "react";
import { cardPath } from "@/lib/model/paths";
import { Link } from "./link";

const MAX_SHOWN = 5;

/** The cards that a refusal says stand in the way. */
export function CardIdLinks({ board, ids }: { board: string; ids: string[] }): ReactNode {
  return [...new Set(ids)].slice(0, MAX_SHOWN).map((id) => (
    <Link key={id} href={cardPath({ board, id })} className="link me-2 inline-block">
      Open {id}
    </Link>
  ));
}
