import type { WriteContext } from "@/lib/platform/context";
import { type BulkRows, insertRows, lastRowId } from "@/lib/platform/db";

/** In the order of their references. */
const TABLES = ["Card", "Run", "Attachment", "Handoff", "Comment", "Event", "Attention", "ImportedCard"] as const;
const NUMBERED = ["Run", "Attachment", "Handoff", "Comment", "Event"] as const;
type Numbered = (typeof NUMBERED)[number];

/** The rows of one transaction. They get their ids at once, so that they can name each other. */
export class Batch {
  private readonly rows = new Map<keyof BulkRows, object[]>(TABLES.map((table) => [table, []]));

  private constructor(
    readonly ctx: WriteContext,
    private readonly lastIds: Map<Numbered, number>,
  ) {}

  static async begin(ctx: WriteContext): Promise<Batch> {
    const lastIds = new Map<Numbered, number>();
    for (const table of NUMBERED) lastIds.set(table, await lastRowId(ctx.db, table));
    return new Batch(ctx, lastIds);
  }

  add<Table extends keyof BulkRows>(table: Table, row: BulkRows[Table]): void {
    this.rows.get(table)?.push(row);
  }

  number<Table extends Numbered>(table: Table, row: BulkRows[Table]): number {
    const id = (this.lastIds.get(table) ?? 0) + 1;
    this.lastIds.set(table, id);
    this.add(table, { ...row, id });
    return id;
  }

  async insert(): Promise<void> {
    for (const [table, rows] of this.rows) await insertRows(this.ctx.db, table, rows as BulkRows[typeof table][]);
    this.ctx.announce();
  }
}
