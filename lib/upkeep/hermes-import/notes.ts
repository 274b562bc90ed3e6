import { clip } from "@/lib/model/format";
import type { ImportReport, NoteKind } from "@/lib/model/views/import";

const NOTES_OF_A_KIND = 1000;

export type Note = (kind: NoteKind, message: string) => void;

/** What the report says besides its counts. */
export class Notes {
  readonly kept: ImportReport["notes"] = [];
  dropped = 0;
  private readonly counts = { left_out: 0, changed: 0, check: 0 };

  about(board: string | null = null, card: string | null = null): Note {
    return (kind, message) => {
      if (++this.counts[kind] > NOTES_OF_A_KIND) this.dropped++;
      else this.kept.push({ kind, board, task_id: card, message: clip(message, 1000) });
    };
  }
}
