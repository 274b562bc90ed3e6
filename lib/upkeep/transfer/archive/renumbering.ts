import type { Context } from "@/lib/platform/context";
import { lastRowId, type StoredRow, takenAmong } from "@/lib/platform/db";
import { rewriteJson } from "../rewrite-json";
import { damaged } from "./format";
import { CARRIED, JSON_REFERENCES, personInKey, referencesOf } from "./tables";
import type { Verified } from "./verify";

type Value = StoredRow[string];

const KEYS_PER_QUERY = 10_000;

/** What each id in an archive becomes here. An id that the archive does not hold becomes null, never another's row. */
export class Renumbering {
  /** Text keys that were taken, over all tables but Form, whose names are ordinary words. */
  readonly renamed = new Map<string, string>();
  readonly absentPeople: string[] = [];
  private readonly keys = new Map<string, Map<Value, string>>();
  private readonly firstNumbers = new Map<string, number>();
  private readonly people = new Map<Value, number>();

  private constructor(
    private readonly archive: Verified,
    readonly board: string,
  ) {}

  /** Call it under the write lock, so that what is free stays free. */
  static async plan(ctx: Context, archive: Verified, board: string): Promise<Renumbering> {
    const plan = new Renumbering(archive, board);
    for (const table of archive.numbers.keys()) plan.firstNumbers.set(table, (await lastRowId(ctx.db, table)) + 1);
    for (const [table, keys] of archive.keys) await plan.planKeys(ctx, table, keys);
    for (const [id, name] of Object.entries(archive.people)) {
      const person = await ctx.db.person.findUnique({ where: { name }, select: { id: true } });
      if (person) plan.people.set(Number(id), person.id);
      else plan.absentPeople.push(name);
    }
    return plan;
  }

  idOf(table: string, old: Value | undefined): Value {
    if (old === null || old === undefined) return null;
    if (table === "Board") return this.board;
    if (table === "Person") return this.people.get(old) ?? null;
    const keys = this.keys.get(table);
    if (keys) return keys.get(old) ?? null;
    const { count, last } = this.upTo(table, Number(old));
    return last === old ? (this.firstNumbers.get(table) ?? 1) + count - 1 : null;
  }

  /** For a place in a table, which need not be a row: the last row at or before it, or 0. */
  cursorOf(table: string, old: Value | undefined): number {
    return Number(this.idOf(table, this.upTo(table, Number(old)).last));
  }

  /** Gives the function that renumbers one table's rows. */
  renumberer(table: string): (row: StoredRow) => StoredRow {
    const { key, json = [] } = CARRIED[table] ?? {};
    const references = referencesOf(table);
    const serial = this.archive.numbers.get(table);
    const first = this.firstNumbers.get(table) ?? 1;
    return (old) => {
      const row = { ...old };
      if (serial) row[serial.column] = first + this.upTo(table, Number(old[serial.column])).count - 1;
      if (key) row[key.column] = this.idOf(table, old[key.column]);
      for (const [column, target] of references) if (column in old) row[column] = this.idOf(target, old[column]);
      for (const column of json) if (old[column]) row[column] = this.inJson(table, String(old[column]));
      for (const [column, value] of Object.entries(old)) {
        const person = personInKey(column, value);
        if (person !== null) row[column] = this.personKey(person);
      }
      return row;
    };
  }

  /** Someone else may have that number here, and must not inherit what it stood for. */
  private personKey(old: number): string {
    const id = this.people.get(old);
    return id === undefined ? `absent:${this.archive.people[old] ?? old}` : `person:${id}`;
  }

  private inJson(table: string, json: string): string {
    try {
      return rewriteJson(json, (key, value) => {
        if (typeof value === "string") {
          return (
            this.renamed.get(value) ?? value.replace(/(?<=^(conversation|job):)\w+/, (id) => this.renamed.get(id) ?? id)
          );
        }
        const target = JSON_REFERENCES.get(key);
        return target ? this.idOf(target, value) : value;
      });
    } catch {
      throw damaged(`a row of ${table} holds broken JSON`);
    }
  }

  private async planKeys({ db }: Context, table: string, olds: string[]): Promise<void> {
    const key = CARRIED[table]?.key;
    if (!key) return;
    const keys = new Map<Value, string>(olds.map((old) => [old, old]));
    const used = new Set(olds);
    for (let start = 0; start < olds.length; start += KEYS_PER_QUERY) {
      let clashing = await takenAmong(db, table, key.column, olds.slice(start, start + KEYS_PER_QUERY));
      for (let attempt = 1; clashing.length > 0; attempt++) {
        const drawn = clashing.map((old) => [old, key.fresh(old, attempt)] as const);
        const taken = new Set(
          await takenAmong(
            db,
            table,
            key.column,
            drawn.map(([, fresh]) => fresh),
          ),
        );
        clashing = [];
        for (const [old, fresh] of drawn) {
          if (taken.has(fresh) || used.has(fresh)) clashing.push(old);
          else keys.set(old, fresh);
          used.add(fresh);
        }
      }
    }
    this.keys.set(table, keys);
    if (key.column !== "id") return;
    for (const [old, fresh] of keys) if (old !== fresh) this.renamed.set(String(old), fresh);
  }

  /** How many of a table's numbers are at most `old`, and the last of those. */
  private upTo(table: string, old: number): { count: number; last: number | undefined } {
    const values = this.archive.numbers.get(table)?.values ?? [];
    let [low, high] = [0, values.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((values[middle] as number) <= old) low = middle + 1;
      else high = middle;
    }
    return { count: low, last: values[low - 1] };
  }
}
