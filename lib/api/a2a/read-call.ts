import { A2A_ERROR_CODE, RequestMalformedError, VersionNotSupportedError } from "@a2a-js/sdk/errors";
import { z } from "zod";
import { parseInput } from "@/lib/api/operations";
import { messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { rpcError } from "./errors";
import { type Dialect, METHODS } from "./schemas";

const envelope = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.int()], "must be text or a whole number").nullable().default(null),
  method: z.string().max(200),
  params: z.unknown().optional(),
});
export type Call = z.output<typeof envelope>;

const OTHER = { "1.0": "0.3", "0.3": "1.0" } as const;
const SEND = { "1.0": "SendMessage", "0.3": "message/send" } as const;

export function readCall(body: Uint8Array): Call {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch (error) {
    throw rpcError(A2A_ERROR_CODE.PARSE_ERROR, `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
  try {
    return parseInput(envelope, value) as Call;
  } catch (error) {
    throw rpcError(A2A_ERROR_CODE.INVALID_REQUEST, `This is not one JSON-RPC 2.0 request. ${messageOf(error)}`);
  }
}

/** By the header, whose patch number does not count. Without one, by the method's name. */
export function dialectOf(header: string | null, method: string): Dialect {
  if (!header) return Object.hasOwn(METHODS["1.0"], method) ? "1.0" : "0.3";
  const version = /^(1\.0|0\.3)(\.\d+)?$/.exec(header)?.[1];
  if (version) return version as Dialect;
  throw new VersionNotSupportedError(`Muster speaks A2A 1.0 and 0.3, not "${clip(header, 40)}".`);
}

export function checkParams(dialect: Dialect, { method, params }: Call): unknown {
  const other = OTHER[dialect];
  const schema = Object.hasOwn(METHODS[dialect], method) ? METHODS[dialect][method] : undefined;
  if (!schema) {
    const why = Object.hasOwn(METHODS[other], method)
      ? `${method} is a method of A2A ${other}, but the A2A-Version header says ${dialect}.`
      : `A2A has no method "${method}".`;
    throw rpcError(A2A_ERROR_CODE.METHOD_NOT_FOUND, why);
  }
  const sign = signOf(other, params);
  if (sign) {
    throw new RequestMalformedError(
      `This is an A2A ${other} message (${sign}), but ${method} belongs to A2A ${dialect}. ` +
        `Send it to ${SEND[other]}, or write it as ${dialect}.`,
    );
  }
  return parseInput(schema, params);
}

const sketch = z.object({ message: z.object({ role: z.unknown(), parts: z.array(z.looseObject({})).catch([]) }) });

/** What shows that a message was written in this dialect. */
function signOf(dialect: Dialect, params: unknown): string | null {
  const { role, parts = [] } = sketch.safeParse(params).data?.message ?? {};
  if (role === (dialect === "0.3" ? "user" : "ROLE_USER")) return `its role is "${role}"`;
  if (dialect === "0.3") return parts.some((part) => "kind" in part) ? 'a part has a "kind"' : null;
  return parts.some((part) => "raw" in part || "url" in part) ? 'a part has "raw" or "url"' : null;
}
