// Prisma spends about a millisecond on a query that SQLite answers in a fiftieth of one. These serve the statements
// that every move, request and idle tick makes. Names come from the code, and values are always bound.
import type { Connection } from "./connection";
import type { Prisma } from "./generated/prisma/client";

type Models = Prisma.TypeMap["model"];
type Table = keyof Models;
export type Row<Name extends Table> = Models[Name]["payload"]["scalars"];
type NewRow<Name extends Table> = Exclude<Models[Name]["operations"]["createMany"]["args"]["data"], unknown[]>;

/** Each column equals its value, or one in its list. As in Prisma, `undefined` asks for nothing. */
type Match<Name extends Table> = {
  [Column in keyof Row<Name>]?: Row<Name>[Column] | readonly Row<Name>[Column][];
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
  async all<Name extends Table>(table: Name, match: Match<Name> = {}): Promise<Row<Name>[]> {
    const { clause, values } = where(match);
    return this.select(`SELECT * FROM "${table}" ${clause}`, values);
  }

  async has<Name extends Table>(table: Name, match: Match<Name>): Promise<boolean> {
    const { clause, values } = where(match);
    return this.select(`SELECT 1 FROM "${table}" ${clause} LIMIT 1`, values).length > 0;
  }

  async insert<Name extends Table>(table: Name, row: NewRow<Name>): Promise<Row<Name>> {
    const columns = given(row as object);
    const names = columns.map(([name]) => `"${name}"`).join(", ");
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

  /** For `lib/db` alone, where SQL stays. */
  select<Result>(sql: string, values: unknown[] = []): Result[] {
    const { statement, columns } = this.connection.prepare(sql);
    const rows = statement.safeIntegers(false).all(values.map(toStored));
    return rows.map(
      (row) => Object.fromEntries(columns.map(({ name, type }, at) => [name, fromStored(row[at], type)])) as Result,
    );
  }
}

function where(match: object): { clause: string; values: unknown[] } {
  const columns = given(match);
  const tests = columns.map(([name, value]) =>
    Array.isArray(value) ? `"${name}" IN (${places(value)})` : `"${name}" ${value === null ? "IS" : "="} ?`,
  );
  return { clause: tests.length > 0 ? `WHERE ${tests.join(" AND ")}` : "", values: columns.flatMap(valueIn) };
}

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
