import { type Agent, request as httpRequest, type IncomingMessage } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Upload } from "@/lib/api/operations/types";
import { ERROR_CODES, type ErrorBody, messageOf, Refusal } from "@/lib/model/errors";
import { errorCode } from "@/lib/platform/system/files";

export interface Server {
  url: string;
  token: string;
  /** Only for a caller that can safely send a request again. */
  agent?: Agent;
  silenceMs?: number;
}

export interface Exchange {
  method: "GET" | "POST";
  /** Under /api/v1. */
  path: string;
  query?: object;
  headers?: Record<string, string>;
  body?: string | Upload;
  signal?: AbortSignal;
}

/** Far longer than any operation takes: it only keeps a caller from hanging on a server that has frozen. */
const SILENCE_MS = 300_000;

/** Resolves to a successful response, unread, or throws the refusal. Not `fetch`, which is slow to load. */
export async function send(server: Server, exchange: Exchange): Promise<IncomingMessage> {
  const { method, body, signal } = exchange;
  const url = addressOf(server, exchange);
  const headers = { ...exchange.headers, authorization: `Bearer ${server.token}` };
  if (Object.values(headers).some((value) => /[^ -~]/.test(value))) {
    throw new Refusal("invalid", "A token or an idempotency key must be plain ASCII, on one line.");
  }
  const open = url.protocol === "https:" ? (await import("node:https")).request : httpRequest;
  // A connection of its own: a pooled one may have been closed while this process was blocked, and a write cannot
  // safely be sent twice. Asking for keep-alive stops the server from resetting it under an upload that it refuses.
  const { agent = false, silenceMs: timeout = SILENCE_MS } = server;
  const request = open(url, { method, headers: { ...headers, connection: "keep-alive" }, signal, agent, timeout });
  request.on("timeout", () => request.destroy(new Error("it stopped answering")));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request.on("response", resolve).on("error", (error) => reject(unreachable(server, error)));
    if (body === undefined || typeof body === "string") request.end(body);
    else pipeline(body, request).catch(reject);
  });
  if (response.statusCode === 200) return response;
  const refusal = refusalIn(server, response, await readText(server, response));
  // A refusal can come before the upload has ended, and the rest is then of no use.
  if (!request.writableFinished) request.destroy();
  throw refusal;
}

export async function* readBody(server: Server, response: IncomingMessage): AsyncGenerator<Uint8Array> {
  try {
    yield* response;
  } catch (error) {
    throw unreachable(server, error);
  }
}

export async function readText(server: Server, response: IncomingMessage): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readBody(server, response)) chunks.push(chunk);
  return Buffer.concat(chunks).toString("utf8");
}

export function notMuster(server: Server, response: IncomingMessage): Refusal {
  const { location } = response.headers;
  if (response.statusCode === 413) {
    return new Refusal("too_large", `A proxy in front of ${server.url} refused the request as too large (HTTP 413).`);
  }
  const answer = `HTTP ${response.statusCode}${location ? `, redirecting to ${location}` : ""}`;
  return new Refusal("unavailable", `${server.url} did not answer as Muster does (${answer}). Check the address.`);
}

function addressOf(server: Server, { path, query = {} }: Exchange): URL {
  const address = `${server.url.replace(/\/+$/, "")}/api/v1${path}`;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new Refusal("invalid", `"${server.url}" is not a server's address. Write it like http://127.0.0.1:4180.`);
  }
  const url = new URL(address);
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) url.searchParams.set(key, String(value));
  }
  return url;
}

function refusalIn(server: Server, response: IncomingMessage, text: string): Refusal {
  try {
    const { error } = JSON.parse(text) as { error: ErrorBody };
    return ERROR_CODES.includes(error.code) ? Refusal.from(error) : notMuster(server, response);
  } catch {
    return notMuster(server, response);
  }
}

const PLAIN_CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  EPROTO: "no TLS connection could be made. If that port is a plain one, write http://",
};

function unreachable(server: Server, error: unknown): Refusal {
  const cause = PLAIN_CAUSES[errorCode(error) ?? ""] ?? messageOf(error);
  return new Refusal("unavailable", `No answer from Muster at ${server.url}: ${cause}.`);
}
