import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import * as v1 from "@a2a-js/sdk/server";
import * as v1Express from "@a2a-js/sdk/server/express";
import * as v03 from "a2a-v03/server";
import * as v03Express from "a2a-v03/server/express";
import express from "express";
import { onTestFinished } from "vitest";

export type Dialect = "1.0" | "0.3";
/** A part as v1.0 writes it. */
type WirePart = { text?: string; raw?: string; url?: string; data?: unknown; filename?: string; mediaType?: string };

export interface PeerOptions {
  dialect?: Dialect;
  streaming?: boolean;
  /** Serve HTTP+JSON, and not JSON-RPC. */
  rest?: boolean;
  token?: string;
  inputModes?: string[];
  /** The endpoint that its agent card names. */
  endpoint?: string;
  /** It names no task until the test says `accept`. */
  hesitant?: boolean;
}

interface Voice {
  task(): void;
  status(state: string, text?: string): void;
  artifact(name: string, parts: WirePart[], append: boolean): void;
  message(text: string): void;
}

const ENDS = ["completed", "failed", "rejected", "canceled", "input-required", "auth-required"];

/** One message that the peer got. The test plays the agent that works on it. */
export class Assignment {
  readonly text: string;
  readonly files: Record<string, Buffer>;
  private end = () => {};
  readonly ended = new Promise<void>((resolve) => {
    this.end = resolve;
  });

  constructor(
    readonly ids: { taskId: string; contextId: string; messageId: string },
    parts: WirePart[],
    private readonly voice: Voice,
  ) {
    this.text = parts.flatMap(({ text }) => text ?? []).join("\n");
    this.files = Object.fromEntries(
      parts.flatMap(({ raw, filename = "" }) => (raw ? [[filename, Buffer.from(raw, "base64")]] : [])),
    );
  }

  accept() {
    this.voice.task();
    this.says("working");
  }

  says(state: string, text?: string) {
    this.voice.status(state, text);
    if (ENDS.includes(state)) this.end();
  }

  gives(name: string, part: WirePart, append = false) {
    this.voice.artifact(name, [part], append);
  }

  /** Answers with a message, and makes no task. */
  replies(text: string) {
    this.voice.message(text);
    this.end();
  }
}

/** A server of the real SDK for that dialect, on loopback. */
export async function startPeer(options: PeerOptions = {}) {
  const { dialect = "1.0", streaming = true, rest = false, token, inputModes = ["*/*"] } = options;
  const got: Assignment[] = [];
  const cancelled: string[] = [];
  const requests: { path: string; method?: string; authorization?: string }[] = [];
  let changed = () => {};
  const until = async (test: () => unknown) => {
    while (!test()) await new Promise<void>((resolve) => (changed = resolve));
  };
  const agent = {
    work(assignment: Assignment) {
      got.push(assignment);
      if (!options.hesitant) assignment.accept();
      changed();
      return assignment.ended;
    },
    async cancelTask(taskId: string) {
      cancelled.push(taskId);
      changed();
    },
  };

  const app = express();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const peer = {
    url,
    app,
    got,
    cancelled,
    requests,
    until,
    stop,
    dropConnections: () => server.closeAllConnections(),
    /** Stands before the SDK, to play a proxy or a fault. */
    intercept: (_request, _response, next) => next(),
    async nth(count: number) {
      await until(() => got.length >= count);
      return got[count - 1];
    },
  };

  app.use(express.json({ limit: "1mb" }), (request, response, next) => {
    const { authorization } = request.headers;
    requests.push({ path: request.path, method: request.body?.method, authorization });
    changed();
    const isPublic = !token || request.path.startsWith("/.well-known/");
    if (isPublic || authorization === `Bearer ${token}`) peer.intercept(request, response, next);
    else response.sendStatus(401);
  });
  const card = {
    name: "Stock agent",
    description: "Counts stock",
    version: "1",
    capabilities: { streaming },
    defaultInputModes: inputModes,
    defaultOutputModes: ["text/plain"],
    skills: [],
  };
  const offer = { url: options.endpoint ?? `${url}/a2a`, binding: rest ? "HTTP+JSON" : "JSONRPC" };
  const [sdk, requestHandler] =
    dialect === "1.0" ? [v1Express, handlerV1(card, offer, agent)] : [v03Express, handlerV03(card, offer, agent)];
  const handlerFor = rest ? sdk.restHandler : sdk.jsonRpcHandler;
  app.use("/.well-known/agent-card.json", sdk.agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/a2a", handlerFor({ requestHandler, userBuilder: sdk.UserBuilder.noAuthentication }));
  return peer;
}

function handlerV1(card, { url, binding }, agent) {
  const contexts = new Map<string, string>();
  const voiceFor = (bus, taskId: string, contextId: string, first?): Voice => {
    const ids = { taskId, contextId };
    const said = (text: string) => ({ messageId: randomUUID(), role: "ROLE_AGENT", parts: [{ text }], contextId });
    return {
      task: () => bus.publish(v1.AgentEvent.task(first)),
      message: (text) => bus.publish(v1.AgentEvent.message(Message.fromJSON(said(text)))),
      status(name, text) {
        const state = `TASK_STATE_${name.toUpperCase().replace("-", "_")}`;
        const status = { state, message: text && said(text), timestamp: new Date().toISOString() };
        bus.publish(v1.AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status })));
      },
      artifact(name, parts, append) {
        const event = { ...ids, append, artifact: { artifactId: name, name, parts } };
        bus.publish(v1.AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(event)));
      },
    };
  };
  const supportedInterfaces = [{ url, protocolBinding: binding, protocolVersion: "1.0" }];
  return new v1.DefaultRequestHandler(
    AgentCard.fromJSON({ ...card, supportedInterfaces }),
    new v1.InMemoryTaskStore(),
    {
      execute({ taskId, contextId, userMessage, task }, bus) {
        contexts.set(taskId, contextId);
        const message = Message.toJSON(userMessage);
        const status = { state: "TASK_STATE_SUBMITTED" };
        const first = task ?? Task.fromJSON({ id: taskId, contextId, status, history: [message] });
        const ids = { taskId, contextId, messageId: message.messageId };
        return agent.work(new Assignment(ids, message.parts, voiceFor(bus, taskId, contextId, first)));
      },
      cancelTask(taskId, bus) {
        voiceFor(bus, taskId, contexts.get(taskId)).status("canceled");
        return agent.cancelTask(taskId);
      },
    },
  );
}

function handlerV03(card, { url, binding }, agent) {
  const contexts = new Map<string, string>();
  const toPart = ({ text, raw, url: uri, data, filename: name, mediaType: mimeType }: WirePart) => {
    if (text !== undefined) return { kind: "text", text };
    return data
      ? { kind: "data", data }
      : { kind: "file", file: { ...(raw ? { bytes: raw } : { uri }), name, mimeType } };
  };
  const voiceFor = (bus, taskId: string, contextId: string, first?): Voice => {
    const ids = { taskId, contextId };
    const said = (text: string) => ({
      kind: "message",
      messageId: randomUUID(),
      role: "agent",
      parts: [toPart({ text })],
      contextId,
    });
    return {
      task: () => first && bus.publish(first),
      message: (text) => bus.publish(said(text)),
      status(state, text) {
        const status = { state, message: text && said(text), timestamp: new Date().toISOString() };
        bus.publish({ kind: "status-update", ...ids, status, final: ENDS.includes(state) });
      },
      artifact(name, parts, append) {
        const artifact = { artifactId: name, name, parts: parts.map(toPart) };
        bus.publish({ kind: "artifact-update", ...ids, append, artifact });
      },
    };
  };
  const ownCard = { ...card, url, preferredTransport: binding, protocolVersion: "0.3.0" };
  return new v03.DefaultRequestHandler(ownCard, new v03.InMemoryTaskStore(), {
    execute({ taskId, contextId, userMessage, task }, bus) {
      contexts.set(taskId, contextId);
      const first = task ?? {
        kind: "task",
        id: taskId,
        contextId,
        status: { state: "submitted" },
        history: [userMessage],
      };
      const parts = userMessage.parts.map(({ text, file }) => ({ text, raw: file?.bytes, filename: file?.name }));
      const ids = { taskId, contextId, messageId: userMessage.messageId };
      return agent.work(new Assignment(ids, parts, voiceFor(bus, taskId, contextId, first)));
    },
    cancelTask(taskId, bus) {
      voiceFor(bus, taskId, contexts.get(taskId)).status("canceled");
      return agent.cancelTask(taskId);
    },
  });
}
