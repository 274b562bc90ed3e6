import type { Input, OperationName, Output } from "@/lib/api/operations/types";
import { type ErrorBody, isRefusal, Refusal, type Result } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";

export const API_ROOT = "/api/v1";

export async function call<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  idempotencyKey?: string,
): Promise<Output<Name>> {
  const headers = { "content-type": "application/json", ...(idempotencyKey && { "idempotency-key": idempotencyKey }) };
  return (await request(`${API_ROOT}/operations/${name}`, { method: "POST", headers, body: JSON.stringify(input) }))
    .json()
    .catch(unreachable);
}

export function read<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return call(name, input);
}

export function attachmentUrl(board: string, id: number): string {
  return `${API_ROOT}/boards/${board}/attachments/${id}`;
}

/** Lets a form refuse a file before it has sent any of it. */
export function requireAttachable(file: File): void {
  if (file.size <= LIMITS.attachmentBytes) return;
  throw new Refusal("too_large", `${file.name} is over the limit of ${formatBytes(LIMITS.attachmentBytes)}.`);
}

export async function upload(card: { board: string; id: string }, file: File): Promise<void> {
  requireAttachable(file);
  const query = new URLSearchParams({ filename: file.name });
  const headers = { "content-type": "application/octet-stream" };
  await request(`${API_ROOT}/boards/${card.board}/cards/${card.id}/attachments?${query}`, {
    method: "POST",
    headers,
    body: file,
  });
}

export async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(unreachable);
  if (response.ok) return response;
  const { error }: { error?: ErrorBody } = await response.json().catch(unreachable);
  throw error ? Refusal.from(error) : unreachable();
}

/** Turns the answer of a server action back into a value or a refusal. */
export async function unwrap<Value>(answer: Promise<Result<Value>>): Promise<Value> {
  const result = await answer.catch(unreachable);
  if (result.ok) return result.value;
  throw Refusal.from(result.error);
}

export function isUnreachable(error: unknown): boolean {
  return isRefusal(error, "unavailable");
}

function unreachable(): never {
  throw new Refusal("unavailable", "Muster did not answer. Try again; if it has just been upgraded, reload the page.");
}

/** `crypto.randomUUID` is missing on a plain-http address. */
export function newIdempotencyKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}
