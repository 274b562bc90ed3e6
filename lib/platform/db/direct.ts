// Prisma spends about a millisecond on a query that SQLite answers in a fiftieth of one. These serve the statements
// that every move, request and idle tick makes. Names come from the code, and values are always bound.
import type { Connection, Prepared } from "./connection";
import type { Prisma } from "./generated/prisma/client";

type Models = Prisma.TypeMap["model"];
type Table = keyof Models;
export type Row<Name extends Table> = Models[Name]["payload"]["scalars"];
type NewRow<Name extends Table> = Exclude<Models[Name]["operations"]["createMany"]["args"]["data"], unknown[]>;

const COMPARISONS = { gt: ">", gte: ">=", lt: "<", lte: "<=" };
type Range<Value> = { [Comparison in keyof typeof COMPARISONS]?: Value };

/**
 * Each column must equal its value, be in its list, or lie in its range. As in Prisma, `undefined` matches anything.
 */
export type Match<Name extends Table> = {
  [Column in keyof Row<Name>]?: Row<Name>[Column] | readonly Row<Name>[Column][] | Range<Row<Name>[Column]>;
};

/** Plain statements on one table, typed by Prisma's schema and returning rows as Prisma would. */
export class Direct {
  constructor(private readonly connection: Connection) {}

  async one<Name extends Table>(table: Name, match: Match<Name>): Promise<Row<Name> | null> {
    const { clause, values } = where(match);
    return this.select<Row<Name>>(`SELECT * FROM "${table}" ${clause} LIMIT 1`, values)[0] ?? null;
  }

  /** For a row that must exist. */
  async get<Name extends Table>(table: Name, match: Match<Name>): Promise<Row<Name>> {
    const row = await this.one(table, match);
    if (!row) throw new Error(`No row of ${table} matches ${JSON.stringify(match)}`);
    return row;
  }

  /** In no particular order. */
  async all<Name extends Table, Column extends keyof Row<Name> & string = keyof Row<Name> & string>(
    table: Name,
    match: Match<Name> = {},
    columns?: readonly Column[],
  ): Promise<Pick<Row<Name>, Column>[]> {
    const { clause, values } = where(match);
    return this.select(`SELECT ${columns ? quoted(columns) : "*"} FROM "${table}" ${clause}`, values);
  }

  /** The column's lowest value beyond a bound. */
  async next<Name extends Table, Column extends keyof Row<Name> & string>(
    table: Name,
    column: Column,
    after: NonNullable<Row<Name>[Column]>,
  ): Promise<Row<Name>[Column] | null> {
    const sql = `SELECT "${column}" FROM "${table}" WHERE "${column}" > ? ORDER BY 1 LIMIT 1`;
    return this.select<Row<Name>>(sql, [after])[0]?.[column] ?? null;
  }

  async has<Name extends Table>(table: Name, match: Match<Name>): Promise<boolean> {
    const { clause, values } = where(match);
    return this.select(`SELECT 1 FROM "${table}" ${clause} LIMIT 1`, values).length > 0;
  }

  async insert<Name extends Table>(table: Name, row: NewRow<Name>): Promise<Row<Name>> {
    const columns = given(row as object);
    const names = quoted(columns.map(([name]) => name));
    const sql = `INSERT INTO "${table}" (${names}) VALUES (${places(columns)}) RETURNING *`;
    return this.select(sql, columns.map(valueIn))[0] as Row<Name>;
  }

  /** Returns the rows that it changed. */
  async update<Name extends Table>(table: Name, match: Match<Name>, changes: Partial<Row<Name>>): Promise<Row<Name>[]> {
    const columns = given(changes);
    const { clause, values } = where(match);
    const sql = `UPDATE "${table}" SET ${columns.map(([name]) => `"${name}" = ?`).join(", ")} ${clause} RETURNING *`;
    return this.select(sql, [...columns.map(valueIn), ...values]);
  }

  /** Only `lib/platform/db` may call this and the two selects, so that all SQL stays in this folder. */
  async execute(sql: string, values: unknown[] = []): Promise<void> {
    this.connection.prepare(sql).statement.run(values.map(toStored));
  }

  /**
   * For thousands of wide rows. Each comes as one JSON text, in half the time that the driver takes to hand its values
   * over one by one. Their columns are getters, which a spread does not copy.
   */
  selectWide<Result>(table: string, clauses: string, values: unknown[]): Readonly<Result>[] {
    const shape = this.connection.prepare(`SELECT * FROM "${table}"`);
    const WideRow = rowClassOf(shape);
    const names = shape.columns.map(({ name }) => `"${name}"`).join();
    const { statement } = this.connection.prepare(`SELECT json_array(${names}) FROM "${table}" ${clauses}`);
    return statement.all(values.map(toStored)).map(([json]) => new WideRow(JSON.parse(json as string)) as Result);
  }

  select<Result>(sql: string, values: unknown[] = []): Result[] {
    const { statement, columns } = this.connection.prepare(sql);
    const rows = statement.safeIntegers(false).all(values.map(toStored));
    return rows.map(
      (row) => Object.fromEntries(columns.map(({ name, type }, at) => [name, fromStored(row[at], type)])) as Result,
    );
  }
}

type RowClass = new (stored: unknown[]) => unknown;

const rowClasses = new WeakMap<Prepared, RowClass>();

/** Copying eighty columns into an object takes longer than reading them from SQLite. */
function rowClassOf(prepared: Prepared): RowClass {
  const known = rowClasses.get(prepared);
  if (known) return known;
  class WideRow {
    constructor(readonly stored: unknown[]) {}
  }
  for (const [at, { name, type }] of prepared.columns.entries()) {
    Object.defineProperty(WideRow.prototype, name, {
      get(this: WideRow) {
        return fromStored(this.stored[at], type);
      },
    });
  }
  rowClasses.set(prepared, WideRow);
  return WideRow;
}

export function where(match: object): { clause: string; values: unknown[] } {
  const tests = given(match).flatMap(([name, value]) => testsOf(`"${name}"`, value));
  const clause = tests.length > 0 ? `WHERE ${tests.map(([test]) => test).join(" AND ")}` : "";
  return { clause, values: tests.flatMap(valueIn) };
}

function testsOf(column: string, value: unknown): [sql: string, value: unknown][] {
  if (value === null) return [[`${column} IS NULL`, []]];
  if (Array.isArray(value)) return [[`${column} IN (${places(value)})`, value]];
  if (typeof value !== "object" || value instanceof Date) return [[`${column} = ?`, value]];
  return given(value).map(([name, bound]) => [`${column} ${COMPARISONS[name as keyof Range<unknown>]} ?`, bound]);
}

const quoted = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(", ");
const given = (row: object): [string, unknown][] => Object.entries(row).filter(([, value]) => value !== undefined);
const valueIn = ([, value]: [string, unknown]): unknown => value;
const places = (list: unknown[]): string => list.map(() => "?").join(", ");

function toStored(value: unknown): unknown {
  if (!(value instanceof Date)) return typeof value === "boolean" ? Number(value) : value;
  if (Number.isNaN(value.getTime())) throw new RangeError("An invalid date cannot be stored");
  return value.getTime();
}

function fromStored(value: unknown, declaredType: string | null): unknown {
  if (value === null) return null;
  if (declaredType === "DATETIME") return new Date(value as number);
  return declaredType === "BOOLEAN" ? value !== 0 : value;
}
