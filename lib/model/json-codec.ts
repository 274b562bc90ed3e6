/**
 * How one JSON column is read and written. Every write goes through the same codec and so has the same type, which is
 * why a read only parses: it costs nothing more, and it never refuses or trims what an older release stored.
 */
export interface Codec<Text, Value, Written = Value> {
  read: (text: Text) => Value;
  write: (value: Written) => Text;
}

export function required<Value>(): Codec<string, Value> {
  return { read: (text) => JSON.parse(text), write: (value) => JSON.stringify(value) };
}

export function nullable<Value>(): Codec<string | null, Value | null, Value | null | undefined> {
  return {
    read: (text) => (text === null ? null : JSON.parse(text)),
    write: (value) => (value === null || value === undefined ? null : JSON.stringify(value)),
  };
}

/** A list that is stored as null while it is empty, so that a query can tell. */
export function list<Item>(): Codec<string | null, Item[], readonly Item[]> {
  return {
    read: (text) => (text === null ? [] : JSON.parse(text)),
    write: (items) => (items.length === 0 ? null : JSON.stringify(items)),
  };
}

interface AnyCodec {
  read: (text: never) => unknown;
  write: (value: never) => string | null;
}

/** A row that was not found reads as if its column were null, where the column allows that. */
type RowWith<Name extends PropertyKey, Text> = Record<Name, Text> | (null extends Text ? null | undefined : never);

type Columns<Codecs extends Record<string, AnyCodec>> = {
  [Name in keyof Codecs]: {
    read: (row: RowWith<Name, ReturnType<Codecs[Name]["write"]>>) => ReturnType<Codecs[Name]["read"]>;
    write: Codecs[Name]["write"];
  };
};

/** Binds each codec to its column's name. `read` then takes the row, so it cannot be handed another column's text. */
export function table<Codecs extends Record<string, AnyCodec>>(codecs: Codecs): Columns<Codecs> {
  const columns = Object.entries(codecs).map(([name, { read, write }]) => [
    name,
    { read: (row?: Record<string, unknown> | null) => read((row?.[name] ?? null) as never), write },
  ]);
  return Object.fromEntries(columns);
}
