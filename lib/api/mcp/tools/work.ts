import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { handedOff, moved, pageOf, shown } from "../present";
import { overseers, type Tool, toolFor, unfenced } from "../tool";

/** What a worker does with its own card. */
export const WORK_TOOLS: Tool[] = [
  toolFor("kanban_show", "cards.show", {
    description: "Read a card. worker_context holds its body, its parents' hand-offs, earlier attempts and comments.",
    parameters: {
      page: { type: "integer", description: "From 1. Gives that page of the card's context, with nothing cut" },
    },
    send: ({ client }, { page: _page, ...ref }) => client.call("cards.show", ref),
    async present(card, { page }, { client }) {
      const whole = page !== undefined && page !== null;
      const { context } = await client.call("cards.context", { id: card.task.id, whole });
      return whole ? pageOf(context, Number(page)) : shown(card, context);
    },
  }),
  toolFor("kanban_complete", "cards.complete", {
    description:
      "Hand off your card as finished, then end your turn. Give a summary of what you did and how you checked it, " +
      "and facts for the next card in metadata. On a card in review, this approves it.",
    audience: [unfenced],
    omit: ["run_id", "force"],
    async send({ client }, input) {
      if (!input.summary && !input.result) throw new Refusal("invalid", "Give a summary or a result.");
      return client.call("cards.complete", input);
    },
    present: handedOff,
  }),
  toolFor("kanban_request_review", "cards.requestReview", {
    description: "Hand off your card to a reviewer, then end your turn. Say what changed and how you checked it.",
    audience: [unfenced, (self) => self.kind !== "run" || !can(self, "review")],
    omit: ["run_id", "force", "result"],
    required: ["summary"],
    present: handedOff,
  }),
  toolFor("kanban_block", "cards.block", {
    description: "Stop, because you cannot go on without someone else. Say exactly what you need, then end your turn.",
    audience: [unfenced],
    omit: ["run_id"],
    required: ["reason"],
    // A reason that starts "review-required:" is a hand-off, which leaves a supervised card running.
    present: (card, input, caller) =>
      handedOff({ ...card, handoff: card.status === "running" ? "submitted" : "applied" }, input, caller),
  }),
  toolFor("kanban_heartbeat", "cards.heartbeat", {
    description: "Say that you are still working, with a note on how far you are. New comments come with the answer.",
    audience: [unfenced],
    omit: ["run_id"],
    present: ({ task_id, id }) => ({ task_id, run_id: id }),
  }),
  toolFor("kanban_comment", "cards.comment", {
    description: "Comment on any card of the board. Whoever works on it now or next reads it.",
    omit: ["author"],
    present: ({ id: comment_id }, { id }) => ({ task_id: id, comment_id }),
  }),
];

const decision = { audience: [unfenced], omit: ["run_id"], present: moved };

export const REVIEW_TOOLS: Tool[] = [
  toolFor("kanban_request_changes", "cards.requestChanges", decision),
  // A landing may take longer than an agent waits for a tool, so these two answer once it is queued.
  toolFor("kanban_approve", "cards.approve", {
    ...decision,
    omit: ["run_id", "wait"],
    send: ({ client }, input) => client.call("cards.approve", { ...input, wait: false }),
  }),
  toolFor("kanban_land", "cards.land", {
    description: "Queue a done card's approved commit to land on its target branch.",
    audience: [overseers],
    omit: ["wait"],
    send: ({ client }, input) => client.call("cards.land", { ...input, wait: false }),
    present: (card) => moved(card),
  }),
  toolFor("kanban_reject", "cards.reject", decision),
];
