import type { Context } from "@/lib/platform/context";
import { openFinder } from "./finder";
import { distinctWords } from "./words";

export interface Matches {
  seqs: number[];
  /** More cards match than were asked for. */
  more: boolean;
}

/** The cards on a board that hold every word of `text`: open ones, then done, then archived, each newest first. */
export async function matchingSeqs(
  ctx: Context,
  { board, text, limit }: { board: string; text: string; limit: number },
): Promise<Matches> {
  const find = await openFinder(ctx, board);
  const terms = distinctWords(text);
  let seqs: number[] = [];
  for (const stage of ["open", "done", "archived"] as const) {
    if (seqs.length > limit) break;
    seqs = seqs.concat(await find({ part: "all", terms, stages: [stage], limit: limit + 1 - seqs.length }));
  }
  return { seqs: seqs.slice(0, limit), more: seqs.length > limit };
}
