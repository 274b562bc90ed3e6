import type { RequestListener } from "node:http";
import type { Logger } from "@/lib/platform/system/logger";

/** One entry a request, without its query, headers or body, any of which may hold a secret. */
export function requestLog(log: Logger): RequestListener {
  return (request, response) => {
    const startedAt = performance.now();
    // Now, because Next rewrites it.
    const path = request.url?.replace(/\?.*/s, "");
    response.once("close", () => {
      const { statusCode: status } = response;
      const entry = { method: request.method, path, status, ms: Math.round(performance.now() - startedAt) };
      log[status >= 500 ? "warn" : "debug"](entry, "request");
    });
  };
}
