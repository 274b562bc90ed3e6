import { noteOnCard } from "@/lib/cards";
import { closePatches } from "@/lib/learning/patches";
import { Refusal } from "@/lib/model/errors";
import { inReadTransaction, inWriteTransaction, type TaskContext, type WriteContext } from "@/lib/platform/context";
import { overwriteRows, readAgain, rowsHolding, type TextRow, type TextTable } from "@/lib/platform/db";
import { barCommits, nameCommits } from "./commits";
import type { Findings } from "./findings";
import type { Needle } from "./needle";
import { type Fate, fateOf } from "./values";

/** A table that is missing here goes by its own name. */
const CALLED: Record<string, string> = {
  Card: "Cards",
  Comment: "Comments",
  Event: "Events",
  Handoff: "Hand-offs",
  Run: "Runs",
  Attachment: "Names of attachments",
  Attention: "Inbox entries",
  Delivery: "Notices",
  Receipt: "Stored answers to requests",
  Message: "Messages in conversations",
  Firing: "Jobs' inputs and outputs",
  Job: "Jobs",
  Patch: "Patches",
};

function fatesIn(needle: Needle, table: TextTable, { values }: TextRow): [column: string, fate: Fate][] {
  return table.columns.flatMap((column) => {
    const fate = fateOf(needle, table.name, column, values[column.name] ?? null);
    return fate ? [[column.name, fate] satisfies [string, Fate]] : [];
  });
}

function cardOf(table: TextTable, { values }: TextRow): string | null {
  return (table.name === "Card" ? values.id : values.cardId)?.toString() ?? null;
}

function cardTitledWith(needle: Needle, table: TextTable, { values }: TextRow): { cardId: string } | null {
  return table.name === "Card" && needle.isIn(values.title ?? "") ? { cardId: String(values.id) } : null;
}

/** Refuses a text that is part of an id, a status or a name. */
export async function findInRows(scope: TaskContext, needle: Needle, findings: Findings): Promise<void> {
  for await (const { table, rows } of rowsHolding(scope.app.database, needle.anchors)) {
    for (const row of rows) {
      const fates = fatesIn(needle, table, row);
      for (const [column, fate] of fates) {
        if (fate.is === "setting")
          findings.remains.add(`The setting ${table.name}.${column}, which is in use. Change it.`);
        if (fate.is !== "needed") continue;
        const harm = `is part of an id, a status or a name that Muster needs (${table.name}.${column})`;
        throw new Refusal("invalid", `The text ${harm}. Nothing was erased. Give a longer text.`, { field: "text" });
      }
      if (!fates.some(([, fate]) => fate.is === "erased")) continue;
      findings.add(CALLED[table.name] ?? `Rows of ${table.name}`, cardOf(table, row));
      const titled = cardTitledWith(needle, table, row);
      if (titled) await inReadTransaction(scope, (ctx) => nameCommits(ctx, titled, findings));
      const { state, status, to } = row.values;
      if (table.name === "Patch" && status === "open") findings.effects.add(`Patch ${row.place} is dropped.`);
      if (table.name === "Delivery" && state === "delivered" && !/^(inbox|conversation)\b/.test(String(to))) {
        findings.remains.add(`Notices that were already sent to ${to}.`);
      }
    }
  }
}

export async function eraseInRows(scope: TaskContext, needle: Needle, told: Set<string>): Promise<void> {
  for await (const { table, rows } of rowsHolding(scope.app.database, needle.anchors)) {
    await inWriteTransaction(scope, async (ctx) => {
      const changed: TextRow[] = [];
      const cards = new Set<string>();
      for (const row of await readAgain(ctx.db, table, rows)) {
        const values = fatesIn(needle, table, row).flatMap(([column, fate]) =>
          fate.is === "erased" ? [[column, fate.value]] : [],
        );
        if (values.length === 0) continue;
        changed.push({ place: row.place, values: Object.fromEntries(values) });
        const cardId = cardOf(table, row);
        if (cardId) cards.add(cardId);
        const titled = cardTitledWith(needle, table, row);
        if (titled) await barCommits(ctx, titled);
      }
      await overwriteRows(ctx.db, table.name, changed);
      // Approving one would write the mark into its file.
      if (table.name === "Patch") await closePatches(ctx, { id: { in: changed.map(({ place }) => place) } }, "dropped");
      for (const id of cards) await noteErasure(ctx, id, told);
    });
  }
}

/** A card's timeline says once that something was erased from it, which also renews open pages. */
export async function noteErasure(ctx: WriteContext, id: string, told: Set<string>): Promise<void> {
  const [card] = await ctx.db.direct.all("Card", { id }, ["id", "seq", "boardSlug"]);
  if (!card) return;
  // No trigger does this for a hand-off, which otherwise never changes.
  if (!(await ctx.db.direct.has("SearchQueue", { seq: card.seq }))) {
    await ctx.db.direct.insert("SearchQueue", { seq: card.seq });
  }
  if (!told.has(id)) await noteOnCard(ctx, card, { event: "erased" });
  told.add(id);
}
