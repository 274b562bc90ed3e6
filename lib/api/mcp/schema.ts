import { z } from "zod";

/** The part of JSON Schema that every model provider accepts. */
export type Shape = {
  type?: string;
  description?: string;
  enum?: unknown[];
  items?: Shape;
  properties?: Record<string, Shape>;
  required?: string[];
  additionalProperties?: true;
  anyOf?: Shape[];
};

type Schema = z.core.JSONSchema.JSONSchema;

/** Patterns and bounds are left to the operation: providers reject some, and all of them cost tokens. */
export function shapeOf(input: z.ZodType): Shape {
  return simplify(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }));
}

function simplify(schema: Schema): Shape {
  const { description, items, properties, required } = schema;
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) {
    const options = alternatives.filter((option) => option.type !== "null").map(simplify);
    return { ...(options.length === 1 ? options[0] : { anyOf: options }), ...(description && { description }) };
  }
  const types = [schema.type ?? []].flat().filter((type) => type !== "null");
  if (types.length > 1) return simplify({ description, anyOf: types.map((type) => ({ type })) });
  const [type] = types;
  const fields = Object.entries(properties ?? {}).map(([key, value]) => [key, simplify(value as Schema)]);
  return {
    type,
    description,
    enum: schema.enum,
    ...(type === "array" && { items: simplify((items ?? {}) as Schema) }),
    ...(type === "object" &&
      (properties ? { properties: Object.fromEntries(fields), required } : { additionalProperties: true })),
  };
}
