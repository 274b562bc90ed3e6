import contentDisposition from "content-disposition";
import type { Download } from "@/lib/api/operations";
import type { ErrorCode, Refusal } from "@/lib/model/errors";

const STATUS_OF: Record<ErrorCode, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
};

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

export const STREAM_HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

export function jsonResponse(value: unknown, status = 200, headers: Record<string, string> = {}): Response {
  return new Response(JSON.stringify(value), {
    status,
    headers: { "content-type": "application/json; charset=utf-8", ...PRIVATE, ...headers },
  });
}

export function refusalResponse(refusal: Refusal, body: unknown = { error: refusal }): Response {
  const headers: Record<string, string> = {};
  if (refusal.code === "unauthenticated") headers["www-authenticate"] = "Bearer";
  if (refusal.code === "rate_limited") headers["retry-after"] = "60";
  return jsonResponse(body, STATUS_OF[refusal.code], headers);
}

/** Anyone can upload anything, so a file is always a download, and is sandboxed if a browser shows it anyway. */
export function fileResponse({ filename, contentType, size, content }: Download): Response {
  const chunks = content[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await chunks.return?.()),
  });
  return new Response(body, {
    headers: {
      ...PRIVATE,
      ...(size !== null && { "content-length": String(size) }),
      "cache-control": "private, no-store, no-transform",
      "content-type": contentType,
      "content-disposition": contentDisposition(filename, { fallback: filename.replace(/[^ -~]/g, "_") }),
      "content-security-policy": "sandbox; default-src 'none'",
    },
  });
}
