import type { IncomingMessage } from "node:http";
import type { CallOptions, Client, OperationName } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { notMuster, readBody, readText, type Server, send } from "./request";

/** Operations over HTTP. They throw the same refusals as in-process, and `unavailable` when no server answers. */
export function httpClient(server: Server): Client {
  return {
    async call(name, input, options) {
      const response = await post(server, name, input, options);
      const text = await readText(server, response);
      try {
        return JSON.parse(text);
      } catch {
        throw notMuster(server, response);
      }
    },

    async download(name, input) {
      const { parse } = await import("content-disposition").then((library) => library.default);
      const response = await post(server, name, input);
      const { "content-disposition": disposition, "content-type": type, "content-length": length } = response.headers;
      if (disposition === undefined) {
        response.destroy();
        throw new Refusal("invalid", `${name} does not return a file.`);
      }
      return {
        filename: parse(disposition).parameters.filename ?? "",
        contentType: type ?? "application/octet-stream",
        size: length === undefined ? null : Number(length),
        content: readBody(server, response),
      };
    },
  };
}

function post(
  server: Server,
  name: OperationName,
  input: object,
  { upload, idempotencyKey }: CallOptions = {},
): Promise<IncomingMessage> {
  const headers = {
    "content-type": upload ? "application/octet-stream" : "application/json",
    ...(idempotencyKey !== undefined && { "idempotency-key": idempotencyKey }),
  };
  const content = upload ? { query: input, body: upload } : { body: JSON.stringify(input) };
  return send(server, { method: "POST", path: `/operations/${name}`, headers, ...content });
}
