import {
  AgentCard,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type SendMessageRequest,
  type StreamResponse,
  type Task,
  TaskState,
} from "@a2a-js/sdk";
import {
  PushNotificationNotSupportedError,
  TaskNotCancelableError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import { isRefusal } from "@/lib/model/errors";
import { hasEnded, INBOUND_STATES, type InboundView } from "@/lib/model/views/inbound";
import { agentCard } from "./agent-card";
import { toA2aError } from "./errors";
import { follow, isUnderWay } from "./follow";
import { type Dialect, stateName } from "./schemas";
import type { Session } from "./session";
import { toInput } from "./to-input";
import { toArtifacts, toTask } from "./to-task";

/** A client that gave up first would never learn its task's id. Hermes waits 120 seconds. */
const BLOCKING_MS = 100_000;

/** Takes the place of the SDK's own handler, which keeps tasks in a store of its own: here the card is the task. */
export function createAgent(session: Session, dialect: Dialect): A2ARequestHandler {
  const { client } = session;
  const show = (id: string): Promise<InboundView> => client.call("inbound.show", { id });
  const whole = async (view: InboundView, historyLength?: number): Promise<Task> =>
    toTask(session, view, await toArtifacts(session, view), historyLength);

  /** The SDK would pass an unexpected error's own words on to the client. */
  function guarded<Params, Value>(work: (params: Params) => Promise<Value>): (params: Params) => Promise<Value> {
    return (params) => work(params).catch((error) => Promise.reject(toA2aError(session, error)));
  }

  async function send(request: SendMessageRequest): Promise<InboundView> {
    if (request.configuration?.taskPushNotificationConfig) await noPush();
    return client.call("inbound.send", toInput(request, session.query));
  }

  return {
    getAgentCard: async () => AgentCard.fromJSON(agentCard(session)),
    getAuthenticatedExtendedAgentCard: guarded(async () =>
      AgentCard.fromJSON(agentCard(session, await client.call("lanes.list", {}))),
    ),
    sendMessage: guarded(async (request: SendMessageRequest) => {
      let view = await send(request);
      const { returnImmediately, historyLength } = request.configuration ?? {};
      if (!returnImmediately) for await (const next of follow(session, view, BLOCKING_MS)) view = next;
      return whole(view, historyLength);
    }),
    getTask: guarded(async ({ id, historyLength }: GetTaskRequest) => whole(await show(id), historyLength)),
    cancelTask: guarded(async ({ id }: { id: string }) => {
      try {
        return toTask(session, await client.call("inbound.cancel", { id }));
      } catch (error) {
        throw isRefusal(error, "conflict") ? new TaskNotCancelableError(error.message) : error;
      }
    }),
    listTasks: guarded((request: ListTasksRequest) => listTasks(session, request)),
    async *sendMessageStream(request) {
      yield* updates(session, await send(request), request.configuration?.historyLength);
    },
    async *resubscribe({ id }) {
      const view = await show(id);
      if (dialect === "1.0" && hasEnded(view.state)) {
        throw new UnsupportedOperationError(
          `${id} is ${view.state}, so nothing more will happen. Read it with GetTask.`,
        );
      }
      yield* updates(session, view);
    },
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}

export async function noPush(): Promise<never> {
  throw new PushNotificationNotSupportedError("Muster sends no push notifications. Stream the task, or poll it.");
}

/** The task, then its changes. Artifacts come before the status that ends the stream. */
async function* updates(
  session: Session,
  first: InboundView,
  historyLength?: number,
): AsyncGenerator<StreamResponse, void> {
  yield { payload: { $case: "task", value: toTask(session, first, await toArtifacts(session, first), historyLength) } };
  const about = { taskId: first.id, contextId: first.context_id, metadata: undefined };
  const status = (view: InboundView): StreamResponse => ({
    payload: { $case: "statusUpdate", value: { ...about, status: toTask(session, view).status } },
  });
  if (!isUnderWay(first)) yield status(first);
  for await (const view of follow(session, first)) {
    for (const artifact of await toArtifacts(session, view)) {
      yield { payload: { $case: "artifactUpdate", value: { ...about, artifact, append: false, lastChunk: true } } };
    }
    yield status(view);
  }
}

async function listTasks(session: Session, request: ListTasksRequest): Promise<ListTasksResponse> {
  const { pageSize = 50, status } = request;
  const state = INBOUND_STATES.find((own) => stateName(own) === TaskState[status]);
  if (status && !state) return { tasks: [], nextPageToken: "", pageSize, totalSize: 0 };
  const { items, total, next } = await session.client.call("inbound.list", {
    board: session.query.get("board") ?? undefined,
    tenant: request.tenant || undefined,
    context_id: request.contextId || undefined,
    state,
    since: request.statusTimestampAfter,
    cursor: request.pageToken || undefined,
    limit: pageSize,
  });
  const listed = async (view: InboundView): Promise<Task> =>
    toTask(session, view, request.includeArtifacts ? await toArtifacts(session, view, 0) : [], request.historyLength);
  return { tasks: await Promise.all(items.map(listed)), nextPageToken: next ?? "", pageSize, totalSize: total };
}
