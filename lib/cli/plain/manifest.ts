// What the CLI knows of each operation. The bundler runs this file and puts its exports in its place, as JSON, so the
// built CLI starts without zod or the engine. Tests run it as it is. Either way, it cannot be stale.
import { z } from "zod";
import { inputOf, OPERATIONS, type Operation, type OperationName } from "@/lib/api/operations";

type Schema = z.core.JSONSchema.JSONSchema;

/** One field of an operation's input. For a list, the kind and the choices are those of an item. */
export interface Field {
  kind: "text" | "integer" | "number" | "boolean" | "duration" | "time" | "json";
  /** Commas separate the items of a list only if no item can hold one. */
  list?: "commas" | "repeated";
  choices?: string[];
  minimum?: number;
  required?: true;
  nullable?: true;
  default?: unknown;
  description?: string;
  /** Of an object whose keys are known. */
  fields?: Record<string, Field>;
}

export interface Described {
  summary: string;
  mode: Operation["mode"];
  fields: Record<string, Field>;
}

export const MANIFEST = Object.fromEntries(
  Object.entries<Operation>(OPERATIONS).map(([name, operation]) => [
    name,
    { summary: operation.summary, mode: operation.mode, fields: fieldsOfInput(inputOf(operation)) },
  ]),
) as Record<OperationName, Described>;

export function fieldsOfInput(input: z.ZodType): Record<string, Field> {
  return fieldsOf(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }));
}

function fieldsOf({ properties = {}, required = [] }: Schema): Record<string, Field> {
  const entries = Object.entries(properties as Record<string, Schema>).map(([name, schema]) => {
    const all = alternatives(schema);
    const field: Field = {
      ...shapeOf(all.filter(({ type }) => type !== "null")),
      required: required.includes(name) || undefined,
      nullable: all.some(({ type }) => type === "null") || undefined,
      default: schema.default,
      description: [schema, ...all].find((one) => one.description)?.description,
    };
    return [name, field];
  });
  return Object.fromEntries(entries);
}

function alternatives(schema: Schema): Schema[] {
  return schema.anyOf?.flatMap(alternatives) ?? [schema.type].flat().map((type) => ({ ...schema, type }));
}

function shapeOf([first = {}, second]: Schema[]): Field {
  const { type, items, minimum, exclusiveMinimum } = first;
  // These are `duration` and `instant` of lib/model/fields.ts.
  if (type === "integer" && second?.type === "string") return { kind: second.format ? "time" : "duration" };
  if (second) return { kind: "json" };
  if (first.properties) return { kind: "json", fields: fieldsOf(first) };
  if (type === "array") return listOf((items ?? {}) as Schema);
  if (type === "string") return { kind: "text", choices: (first.enum ?? (first.const && [first.const])) as string[] };
  if (type !== "integer") return { kind: type === "boolean" || type === "number" ? type : "json" };
  return { kind: type, minimum: typeof exclusiveMinimum === "number" ? exclusiveMinimum + 1 : minimum };
}

function listOf(items: Schema): Field {
  const item = shapeOf(alternatives(items));
  if (item.kind === "json" || item.list) return { kind: "json" };
  const holdsCommas = item.kind === "text" && !item.choices && new RegExp(items.pattern ?? "", "u").test("a,b");
  return { ...item, list: holdsCommas ? "repeated" : "commas" };
}
