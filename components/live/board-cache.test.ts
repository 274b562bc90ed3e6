import fc from "fast-check";
import { expect, test } from "vitest";
import type { CardFace } from "@/lib/model/views/card";
import { COLUMN_PAGE, patchBoard, type Snapshot } from "./board-cache";

const CARDS = 130;
const face = (seq: number, status: string, priority: number) => ({ id: `t_${seq}`, seq, status, priority }) as CardFace;
const change = fc.tuple(fc.nat(CARDS + 20), fc.constantFrom("ready", "blocked"), fc.nat(2));

test("after any changes, each column is the top of the true one, and a short column is whole", () => {
  const batches = fc.array(fc.array(change, { maxLength: 8 }), { maxLength: 30 });
  fc.assert(
    fc.property(batches, (history) => {
      const truth = new Map(Array.from({ length: CARDS }, (_, seq) => [seq, face(seq, "ready", 1)]));
      const column = (status: string) =>
        [...truth.values()]
          .filter((card) => card.status === status)
          .sort((a, b) => b.priority - a.priority || a.seq - b.seq);
      let snapshot = { board: {}, cards: column("ready").slice(0, COLUMN_PAGE) } as Snapshot;
      let overflowed = false;
      for (const batch of history) {
        const faces = new Map(batch.map((args) => [args[0], face(...args)]));
        for (const [seq, changed] of faces) truth.set(seq, changed);
        snapshot = patchBoard(snapshot, [...faces.values()], {
          ready: column("ready").length,
          blocked: column("blocked").length,
        });
        const shown = (status: string) => snapshot.cards.filter((card) => card.status === status);
        for (const status of ["ready", "blocked"])
          expect(shown(status)).toEqual(column(status).slice(0, shown(status).length));
        overflowed ||= column("blocked").length > COLUMN_PAGE;
        if (!overflowed) expect(shown("blocked")).toEqual(column("blocked"));
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
