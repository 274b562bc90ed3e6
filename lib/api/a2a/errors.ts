import {
  A2A_ERROR_CODE,
  A2AError,
  JsonRpcTransportError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { Refusal } from "@/lib/model/errors";
import type { Session } from "./session";

/** JSON-RPC leaves this code to the server. A2A has none for a caller who lacks a right. */
const REFUSED = -32000;

export function rpcError(code: number, message: string): A2AError {
  return new JsonRpcTransportError({ jsonrpc: "2.0", id: null, error: { code, message } });
}

/** For a request that is turned away before its body is read. */
export function refusalEnvelope(refusal: Refusal): object {
  const malformed = refusal.code === "invalid" || refusal.code === "too_large";
  const code = malformed ? A2A_ERROR_CODE.INVALID_REQUEST : REFUSED;
  return { jsonrpc: "2.0", id: null, error: { code, message: refusal.message } };
}

export function toA2aError(session: Session, error: unknown): A2AError {
  if (error instanceof A2AError) return error;
  const { code, message } = session.toRefusal(error);
  switch (code) {
    case "not_found":
      return message.startsWith("There is no card")
        ? new TaskNotFoundError(message)
        : new RequestMalformedError(message);
    case "invalid":
    case "too_large":
      return new RequestMalformedError(message);
    case "conflict":
      return new UnsupportedOperationError(message);
    default:
      return rpcError(code === "internal" ? A2A_ERROR_CODE.INTERNAL_ERROR : REFUSED, message);
  }
}
