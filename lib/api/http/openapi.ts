import { z } from "zod";
import { OPERATIONS, type Operation } from "@/lib/api/operations";
import { dependentView } from "@/lib/model/dependents";
import { ERROR_CODES } from "@/lib/model/errors";
import { VERSION } from "@/lib/model/version";
import { inputSchemaOf, type JsonSchema, takesJsonBody } from "./input";
import { API_ROOT, ROUTES, type RouteEntry } from "./routes";

const errorBody = z
  .object({
    error: z.object({
      code: z.enum(ERROR_CODES),
      message: z.string(),
      field: z.string().optional(),
      flag: z.string().optional(),
      cards: z.array(z.string()).optional(),
      changed: z.array(z.object({ field: z.string(), saw: z.unknown(), now: z.unknown() })).optional(),
      dependents: z.array(dependentView).optional(),
    }),
  })
  .meta({ id: "Error" });

const BYTES = { "application/octet-stream": { schema: { type: "string", format: "binary" } } };

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "A repeat with the same key returns the first result and changes nothing",
  schema: { type: "string", minLength: 1, maxLength: 255 },
};

const EVENT_STREAM = {
  get: {
    operationId: "events.stream",
    tags: ["events"],
    summary: "Follow changes as server-sent events: `changes` as from GET /changes, `activity` as from GET /activity",
    parameters: [
      { name: "cursor", in: "query", schema: { type: "integer", minimum: 0 } },
      { name: "board", in: "query", schema: { type: "string" } },
    ],
    responses: { 200: { description: "The stream", content: { "text/event-stream": { schema: { type: "string" } } } } },
  },
};

/** The OpenAPI 3.1 description, made from the same descriptors that serve the requests. */
export function describeApi(): object {
  const schemas: Record<string, unknown> = {};
  const paths: Record<string, Record<string, unknown>> = { [`${API_ROOT}/events/stream`]: EVENT_STREAM };
  for (const route of ROUTES) {
    const path = API_ROOT + route.path;
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describeRoute(route, schemas) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Muster", version: VERSION },
    security: [{ bearer: [] }],
    paths,
    components: { schemas, securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  };
}

function describeRoute({ name, method, path }: RouteEntry, schemas: Record<string, unknown>): object {
  const operation: Operation = OPERATIONS[name];
  const { properties = {}, required = [] } = inputSchemaOf(name);
  const inPath = (key: string): boolean => path.includes(`{${key}}`);
  const hasBody = takesJsonBody(method, operation);
  const fields = Object.entries(properties);
  const parameters = fields
    .filter(([key]) => inPath(key) || !hasBody)
    .map(([key, schema]) => ({
      name: key,
      in: inPath(key) ? "path" : "query",
      required: inPath(key) || required.includes(key),
      schema,
    }));
  const body = {
    type: "object",
    properties: Object.fromEntries(fields.filter(([key]) => !inPath(key))),
    required: required.filter((key) => !inPath(key)),
    additionalProperties: false,
  };
  const json = (schema: object): object => ({ "application/json": { schema } });
  return {
    operationId: name,
    tags: [name.split(".")[0]],
    summary: operation.summary,
    ...(operation.access === "public" ? { security: [] } : { "x-permissions": operation.access }),
    parameters:
      operation.mode === "write" && operation.access !== "public" ? [...parameters, IDEMPOTENCY_KEY] : parameters,
    ...(hasBody && { requestBody: { required: body.required.length > 0, content: json(body) } }),
    ...(operation.upload && { requestBody: { required: true, content: BYTES } }),
    responses: {
      200: { description: "Done", content: operation.download ? BYTES : json(outputSchema(operation.output, schemas)) },
      default: { description: "Refused", content: json(outputSchema(errorBody, schemas)) },
    },
  };
}

/** Moves named schemas into the shared components. Objects are left open, since later versions add keys. */
function outputSchema(schema: z.ZodType, shared: Record<string, unknown>): object {
  const wrapped = z.toJSONSchema(z.object({ value: schema }), {
    override({ jsonSchema }) {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  const { properties, $defs } = JSON.parse(
    JSON.stringify(wrapped).replaceAll("#/$defs/", "#/components/schemas/"),
  ) as JsonSchema;
  Object.assign(shared, $defs);
  return properties?.value as object;
}
