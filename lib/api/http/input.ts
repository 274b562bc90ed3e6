import { z } from "zod";
import { inputOf, OPERATIONS, type Operation, type OperationName, type Upload } from "@/lib/api/operations";
import { messageOf, Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { Match } from "./routes";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const inputSchemas = new Map<OperationName, JsonSchema>();

export function inputSchemaOf(name: OperationName): JsonSchema {
  const schema =
    inputSchemas.get(name) ?? z.toJSONSchema(inputOf(OPERATIONS[name]), { io: "input", unrepresentable: "any" });
  inputSchemas.set(name, schema);
  return schema;
}

export function takesJsonBody(method: string, operation: Operation): boolean {
  return !operation.upload && method !== "GET" && method !== "DELETE";
}

/** Gathers an operation's input from the body, the query and the path. The path wins. */
export async function readInput(
  request: Request,
  url: URL,
  { name, params }: Match,
): Promise<{ input: unknown; upload?: Upload }> {
  const operation: Operation = OPERATIONS[name];
  const texts = new Map<string, string[]>();
  for (const key of url.searchParams.keys()) texts.set(key, url.searchParams.getAll(key));
  for (const [key, value] of Object.entries(params)) texts.set(key, [value]);
  const properties = texts.size > 0 ? (inputSchemaOf(name).properties ?? {}) : {};
  const fromUrl = Object.fromEntries([...texts].map(([key, values]) => [key, coerce(values, properties[key])]));

  if (operation.upload) return { input: fromUrl, upload: readUpload(request, operation) };
  const body = takesJsonBody(request.method, operation) ? await readJson(request) : {};
  return { input: { ...body, ...fromUrl } };
}

/** A URL holds only text. Whatever does not fit its field is passed on as it is, for validation to name. */
function coerce(values: string[], schema: JsonSchema | boolean | undefined): unknown {
  const options = typeof schema === "object" ? [schema, ...(schema.anyOf ?? [])] : [];
  const accepts = (type: string): boolean => options.some((option) => option.type === type);
  const text = values.at(-1) ?? "";
  if (accepts("array")) return values.flatMap((value) => value.split(","));
  if (accepts("integer") && /^-?\d+$/.test(text)) return Number(text);
  if (accepts("boolean") && /^(true|false|1|0|)$/.test(text)) return text !== "false" && text !== "0";
  return accepts("object") ? jsonOr(text) : text;
}

function jsonOr(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function readUpload(request: Request, { uploadLimit }: Operation): Upload {
  if (request.headers.get("content-type")?.startsWith("multipart/form-data")) {
    throw new Refusal(
      "invalid",
      "Send the file's bytes as the body, not a multipart form, and its name as ?filename=.",
    );
  }
  return boundedBody(request, uploadLimit?.bytes ?? LIMITS.attachmentBytes, uploadLimit?.of ?? "attachment");
}

async function readJson(request: Request): Promise<object> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of boundedBody(request, LIMITS.requestBytes, "request")) chunks.push(chunk);
  let value: unknown;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
    value = text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new Refusal("invalid", `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new Refusal("invalid", "The body must be a JSON object.");
  }
  return value;
}

export async function* boundedBody(request: Request, maxBytes: number, what: string): AsyncGenerator<Uint8Array> {
  const tooLarge = (): Refusal =>
    new Refusal("too_large", `The ${what} is over the limit of ${formatBytes(maxBytes)}.`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  // Read without cancelling: that would tear the socket down before the refusal has been sent.
  const reader = request.body?.getReader();
  for (let size = 0; reader; ) {
    const { done, value } = await reader.read().catch(() => {
      throw new Refusal("invalid", `The ${what} was cut off before its end.`);
    });
    if (done) return;
    size += value.length;
    if (size > maxBytes) throw tooLarge();
    yield value;
  }
}
