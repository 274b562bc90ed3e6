import type { BoardReport } from "@/lib/model/views/import";
import type { TaskContext } from "@/lib/platform/context";
import type { BoardPlace, Layout } from "./layout";
import type { Notes } from "./notes";
import type { Source } from "./source";

/** One run of the import. */
export interface Import extends TaskContext {
  layout: Layout;
  prefix: string | undefined;
  dryRun: boolean;
  notes: Notes;
}

export interface BoardImport extends Import {
  place: BoardPlace;
  source: Source;
  /** The board's slug here. */
  slug: string;
  counts: BoardReport["counts"];
  /** The default directory of the board. */
  workdir?: string | null;
  /** The id here of each card that cannot keep its own. */
  renamed: Map<string, string>;
}

export function prefixed({ prefix }: Import, name: string): string {
  return prefix ? `${prefix}-${name}` : name;
}

export function* chunksOf<Item>(items: readonly Item[], size = 500): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
