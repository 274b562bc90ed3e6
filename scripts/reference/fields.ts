import type { JsonSchema } from "@/lib/api/http/input";
import { code, type Entry, prose } from "./markdown";

export function fieldsOf({ properties = {}, required = [] }: JsonSchema): Entry[] {
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, schema]) => {
    const fallback = JSON.stringify(schema.default);
    const traits = [
      typeOf(schema),
      ...(required.includes(name) ? ["required"] : []),
      ...(fallback && !/^(false|null|\[\]|\{\}|"")$/.test(fallback) ? [`default ${code(fallback)}`] : []),
    ];
    const description = [schema, ...alternatives(schema)].find((one) => one.description)?.description;
    const inner = alternatives(schema).flatMap((one) => fieldsOf((one.items ?? one) as JsonSchema));
    return { name, text: ` (${traits.join("; ")})${description ? `: ${prose(description)}` : ""}`, inner };
  });
}

function alternatives(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternatives) ?? [schema];
}

function typeOf(schema: JsonSchema): string {
  const kinds = alternatives(schema).flatMap((one) => {
    const values = one.enum ?? ("const" in one ? [one.const] : null);
    if (values) return values.map((value) => code(String(value)));
    return one.items ? `list of ${typeOf(one.items as JsonSchema)}` : (one.type ?? "anything");
  });
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(new Set(kinds));
}
