import { randomUUID } from "node:crypto";
import type { Task } from "@a2a-js/sdk";
import type { PeerTask, PeerTaskView } from "@/lib/model/views/peer-task";
import type { RunSubject } from "@/lib/model/views/runner";
import { peerDigest } from "@/lib/platform/net/a2a/connect";
import type { Exchange } from "./exchange";
import { digestOf, endingOf } from "./progress";

export type Plan = { record: PeerTask } & (
  | { step: "follow"; task: Task }
  | { step: "answer" }
  /** The last message may have started a task, which cannot be found. */
  | { step: "ask" }
  /** `after` is the task that this one carries on from. */
  | { step: "start"; after: string | null; why?: string }
);

/**
 * Decides how a turn begins, from the stored task and what the peer says of it. `session` is a conversation's A2A
 * context.
 */
export async function planTurn(
  exchange: Exchange,
  known: PeerTaskView,
  subject: RunSubject,
  session: string | null,
): Promise<Plan> {
  const peer = peerDigest(exchange.peer);
  const usable = known.last?.peer === peer && known.last.state !== "dropped";
  const last = usable ? known.last : null;
  // A conversation that was reset has no session, and starts a new context.
  const earlier = subject !== "conversation" || known.unfinished || last?.context_id === session ? last : null;
  const fresh: PeerTask = {
    peer,
    state: "sending",
    message_id: randomUUID(),
    task_id: null,
    context_id: earlier?.context_id ?? null,
    answers: null,
    seen_comment: earlier?.seen_comment ?? 0,
  };
  if (!earlier || (!known.unfinished && earlier.state !== "asked")) {
    return { step: "start", record: fresh, after: earlier?.task_id ?? null };
  }

  if (earlier.task_id === null) {
    const task = await exchange.findTask(earlier.message_id);
    if (task && task !== "unknown") return { step: "follow", record: earlier, task };
    if (task && !earlier.may_resend) return { step: "ask", record: earlier };
    const why = "The last message is not known to have started a task, so it is sent again with the same id";
    return { step: "start", record: { ...earlier, state: "sending", may_resend: false }, after: null, why };
  }

  const task = await exchange.getTask(earlier.task_id);
  const anew = (what: string): Plan => ({
    step: "start",
    record: { ...fresh, context_id: null },
    after: null,
    why: `The peer ${what} the task ${earlier.task_id}, so a new one is started`,
  });
  if (!task) return anew("no longer knows");
  const ending = endingOf(task.status);
  if (known.unfinished) {
    const arrived =
      digestOf(task.status) !== earlier.answers ||
      task.history.some(({ messageId }) => messageId === earlier.message_id);
    return earlier.state === "sending" && !arrived
      ? { step: "answer", record: earlier }
      : { step: "follow", record: earlier, task };
  }
  if (ending === "question")
    return { step: "answer", record: { ...fresh, task_id: task.id, answers: digestOf(task.status) } };
  // The task's question was settled some other way. A conversation's new message must still be sent.
  return ending === "failure" || subject !== "card"
    ? anew("has stopped waiting on")
    : { step: "follow", record: earlier, task };
}
