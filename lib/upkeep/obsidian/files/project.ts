import { Refusal } from "@/lib/model/errors";
import type { VaultSnapshot } from "@/lib/model/views/vault";
import { renderBoard } from "./render";
import { verifyBoard } from "./verify";

const PROBLEMS_SHOWN = 5;

export interface Projection {
  markdown: string;
  lists: Record<string, number>;
}

/** The only way out of this folder for a rendered board, so none leaves unverified. */
export function project(snapshot: VaultSnapshot, notesFolder?: string): Projection {
  const markdown = renderBoard(snapshot, notesFolder);
  const { lists, problems } = verifyBoard(markdown, snapshot);
  if (problems.length === 0) return { markdown, lists };
  const more = problems.length > PROBLEMS_SHOWN ? `, and ${problems.length - PROBLEMS_SHOWN} more` : "";
  const shown = problems.slice(0, PROBLEMS_SHOWN).join("; ");
  throw new Refusal("internal", `The rendered file does not match the board, so nothing was written: ${shown}${more}.`);
}
