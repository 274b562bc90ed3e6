import fc from "fast-check";
import { expect, test } from "vitest";
import { COLUMN_PAGE } from "@/lib/model/board-view";
import type { CardFace } from "@/lib/model/views/card";
import { extendCell, patchBoard, type Snapshot } from "./board-cache";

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
        const cards = [...faces.values()];
        const counts = { ready: column("ready").length, blocked: column("blocked").length };
        snapshot = patchBoard(snapshot, { ids: cards.map((card) => card.id), cards, counts });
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

test("a card that changes lane or stops passing the filter leaves its cell", () => {
  const [a, b] = [1, 2].map((seq) => ({ ...face(seq, "ready", 0), assignee: "writer" }));
  const moved = { ...a, assignee: null };
  const lanes = [{ name: "-", counts: { ready: 1 } }];
  const patch = { ids: [a.id, b.id], cards: [moved], counts: { ready: 1 }, lanes };
  expect(patchBoard({ board: {}, cards: [a, b] } as Snapshot, patch)).toMatchObject({ cards: [moved], lanes });
});

test("a page is joined on only where its first card still is", () => {
  const [a, b, c] = [1, 2, 3].map((seq) => face(seq, "ready", 1));
  const snapshot = { board: {}, cards: [a, b] } as Snapshot;
  expect(extendCell(snapshot, { status: "ready" }, [b, c], b).cards).toEqual([a, b, c]);
  expect(extendCell(snapshot, { status: "ready" }, [face(2, "ready", 0)], b)).toBe(snapshot);
  expect(extendCell({ ...snapshot, cards: [a] }, { status: "ready" }, [b, c], b).cards).toEqual([a]);
});
