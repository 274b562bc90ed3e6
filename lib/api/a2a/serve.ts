import { formatSSEErrorEvent, formatSSEEvent } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import { JsonRpcTransportHandler, ServerCallContext } from "@a2a-js/sdk/server";
import { STREAM_PING_MS } from "@/lib/model/time";
import type { Clock } from "@/lib/platform/system/clock";
import { createAgent, noPush } from "./agent";
import { toA2aError } from "./errors";
import { type Call, checkParams, dialectOf, readCall } from "./read-call";
import type { Dialect } from "./schemas";
import type { Session } from "./session";

const STREAMING = ["SendStreamingMessage", "SubscribeToTask", "message/stream", "tasks/resubscribe"];

interface Envelope {
  result?: unknown;
}

/** Answers one JSON-RPC request: with an envelope, or for a streaming method with server-sent events. */
export async function serveA2aRequest(
  body: Uint8Array,
  version: string | null,
  session: Session,
): Promise<object | AsyncGenerator<string>> {
  let call: Call | undefined;
  let dialect: Dialect = "1.0";
  function failure(thrown: unknown): object {
    const error = toA2aError(session, thrown);
    const mapped =
      dialect === "1.0"
        ? JsonRpcTransportHandler.mapToJSONRPCError(error)
        : LegacyJsonRpcTransportHandler.mapToLegacyJSONRPCError(error);
    return { jsonrpc: "2.0", id: call?.id ?? null, error: mapped };
  }

  async function answer(asked: Call): Promise<Envelope | AsyncIterable<Envelope>> {
    dialect = dialectOf(version, asked.method);
    const params = checkParams(dialect, asked);
    if (/pushNotification/i.test(asked.method)) await noPush();
    const Handler = dialect === "1.0" ? JsonRpcTransportHandler : LegacyJsonRpcTransportHandler;
    const context = new ServerCallContext({ requestedVersion: dialect });
    return new Handler(createAgent(session, dialect)).handle({ ...asked, params }, context);
  }

  /** A refusal travels as an event too: a 0.3 client reads no other answer to a streaming method. */
  async function* events(asked: Call): AsyncGenerator<string> {
    try {
      const answered = await answer(asked);
      if (!(Symbol.asyncIterator in answered)) yield formatSSEErrorEvent(answered);
      else for await (const envelope of answered) yield formatSSEEvent(withFinal(envelope));
    } catch (error) {
      yield formatSSEErrorEvent(failure(error));
    }
  }

  try {
    call = readCall(body);
    return STREAMING.includes(call.method) ? withPings(events(call), session.clock) : await answer(call);
  } catch (error) {
    return failure(error);
  }
}

/** In 0.3 a question ends the stream too, but the SDK marks only the states that end the task. */
function withFinal(envelope: Envelope): Envelope {
  const result = envelope.result as { kind?: string; status?: { state: string } };
  const asks = result.kind === "status-update" && result.status?.state === "input-required";
  return asks ? { ...envelope, result: { ...result, final: true } } : envelope;
}

/** A card can be quiet for hours, and proxies and clients drop a silent connection. */
async function* withPings(frames: AsyncGenerator<string>, clock: Clock): AsyncGenerator<string> {
  let cancel = (): void => {};
  try {
    for (let coming = frames.next(); ; ) {
      const next = await new Promise<IteratorResult<string> | null>((resolve, reject) => {
        cancel = clock.after(STREAM_PING_MS, () => resolve(null));
        coming.then(resolve, reject);
      });
      cancel();
      if (next?.done) return;
      yield next ? next.value : ": ping\n\n";
      if (next) coming = frames.next();
    }
  } finally {
    cancel();
    await frames.return(undefined);
  }
}
