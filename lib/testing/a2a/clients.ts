import { randomUUID } from "node:crypto";
import { SendMessageRequest, StreamResponse, Task } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import type { MessageSendParams } from "a2a-v03";
import { ClientFactory as OldFactory, JsonRpcTransportFactory as OldTransport } from "a2a-v03/client";

export const DIALECTS = ["1.0", "0.3"] as const;

interface TestPart {
  text?: string;
  data?: Record<string, unknown>;
  raw?: string;
  url?: string;
  filename?: string;
  mediaType?: string;
}

interface Extras {
  messageId?: string;
  taskId?: string;
  contextId?: string;
  referenceTaskIds?: string[];
  metadata?: Record<string, unknown>;
  wait?: boolean;
}

/** A task or an update, with the dialects' spellings evened out. */
export interface Seen {
  id: string;
  contextId: string;
  state?: string;
  words?: string;
  final?: boolean;
  metadata?: Record<string, unknown>;
  parts: TestPart[];
}

export interface TestClient {
  send(content: string | TestPart[], extras?: Extras): Promise<Seen>;
  stream(content: string | TestPart[], extras?: Extras): AsyncGenerator<Seen>;
  resubscribe(id: string, signal?: AbortSignal): AsyncGenerator<Seen>;
  get(id: string): Promise<Seen>;
  cancel(id: string): Promise<Seen>;
  skills(): Promise<string[]>;
}

function withToken(token: string): typeof fetch {
  return (url, init) => {
    const headers = new Headers(init?.headers);
    headers.set("authorization", `Bearer ${token}`);
    return fetch(url, { ...init, headers });
  };
}

/** The v1.0 SDK's client as it is. It finds the endpoint by the agent card, which it reads with no token. */
export function currentClient(url: string, token: string, query = "") {
  const transports = [new JsonRpcTransportFactory({ fetchImpl: withToken(token) })];
  return new ClientFactory({ transports }).createFromUrl(url, `/.well-known/agent-card.json${query}`);
}

/** The real SDK client of either dialect, behind one face. */
export function connectA2a(dialect: "1.0" | "0.3", url: string, token: string, query = ""): Promise<TestClient> {
  return (dialect === "1.0" ? connectCurrent : connectOld)(url, token, query);
}

async function connectCurrent(url: string, token: string, query: string): Promise<TestClient> {
  const client = await currentClient(url, token, query);
  const request = (content: string | TestPart[], { wait = false, ...extras }: Extras = {}) =>
    SendMessageRequest.fromJSON({
      message: { messageId: randomUUID(), role: "ROLE_USER", parts: partsOf(content), ...extras },
      configuration: { returnImmediately: !wait },
    });
  const task = (value: unknown) => seen(Task.toJSON(value as Task));
  async function* updates(events: AsyncIterable<StreamResponse>) {
    for await (const event of events) yield seen(Object.values(StreamResponse.toJSON(event) as object)[0]);
  }
  return {
    send: async (...message) => task(await client.sendMessage(request(...message))),
    stream: (...message) => updates(client.sendMessageStream(request(...message))),
    resubscribe: (id, signal) => updates(client.resubscribeTask({ tenant: "", id }, { signal })),
    get: async (id) => task(await client.getTask({ tenant: "", id })),
    cancel: async (id) => task(await client.cancelTask({ tenant: "", id, metadata: undefined })),
    skills: async () => (await client.getAgentCard()).skills.map(({ id }) => id),
  };
}

async function connectOld(url: string, token: string, query: string): Promise<TestClient> {
  const transports = [new OldTransport({ fetchImpl: withToken(token) })];
  const client = await new OldFactory({ transports }).createFromUrl(url, `/.well-known/agent-card.json${query}`);
  const tagged = ({ text, data, raw, url: uri, filename: name, mediaType: mimeType }: TestPart) => {
    if (text !== undefined) return { kind: "text", text };
    return data ? { kind: "data", data } : { kind: "file", file: { bytes: raw, uri, name, mimeType } };
  };
  const request = (content: string | TestPart[], { wait = false, ...extras }: Extras = {}) =>
    ({
      message: {
        kind: "message",
        messageId: randomUUID(),
        role: "user",
        parts: partsOf(content).map(tagged),
        ...extras,
      },
      configuration: { blocking: wait },
    }) as MessageSendParams;
  async function* updates(events: AsyncIterable<unknown>) {
    for await (const event of events) yield seen(event);
  }
  return {
    send: async (...message) => seen(await client.sendMessage(request(...message))),
    stream: (...message) => updates(client.sendMessageStream(request(...message))),
    resubscribe: (id, signal) => updates(client.resubscribeTask({ id }, { signal })),
    get: async (id) => seen(await client.getTask({ id })),
    cancel: async (id) => seen(await client.cancelTask({ id })),
    skills: async () => (await client.getAgentCard()).skills.map(({ id }) => id),
  };
}

function partsOf(content: string | TestPart[]): TestPart[] {
  return typeof content === "string" ? [{ text: content }] : content;
}

interface WireParts {
  parts: (TestPart & { kind?: string; file?: { bytes?: string; uri?: string; name?: string; mimeType?: string } })[];
}

interface Wire extends Pick<Seen, "id" | "contextId" | "final" | "metadata"> {
  taskId?: string;
  status?: { state: string; message?: WireParts };
  artifact?: WireParts;
  artifacts?: WireParts[];
}

function seen(value: unknown): Seen {
  const { id, taskId, contextId, status, final, metadata, artifact, artifacts = [] } = value as Wire;
  return {
    ...{ id: taskId ?? id, contextId, final, metadata },
    state: status?.state.replace("TASK_STATE_", "").replace("_", "-").toLowerCase(),
    words: status?.message?.parts[0]?.text,
    parts: (artifact ? [artifact] : artifacts)
      .flatMap(({ parts }) => parts)
      .map(({ kind: _kind, file, ...part }) =>
        file ? { raw: file.bytes, url: file.uri, filename: file.name, mediaType: file.mimeType } : part,
      ),
  };
}

export async function next(updates: AsyncGenerator<Seen>): Promise<Seen> {
  const { done, value } = await updates.next();
  if (done) throw new Error("The stream has ended.");
  return value;
}

export async function rest(updates: AsyncIterable<Seen>): Promise<Seen[]> {
  const all: Seen[] = [];
  for await (const update of updates) all.push(update);
  return all;
}
