import type { Output } from "@/lib/api/operations";
import { compact, happened, moved } from "../present";
import { overseers, type Tool, toolFor, unfenced } from "../tool";

const LOG_TAIL_BYTES = 8192;
const CLEARABLE = ["body", "tenant"];
const BOOKKEEPING = new Set(["spawned", "released", "workspace_made", "heartbeat", "comments_read"]);

const look = { audience: [overseers] };
const move = { audience: [overseers], required: ["task_id"], present: moved };
/** These can stop a worker. */
const stop = { ...move, audience: [overseers, unfenced], omit: ["run_id"] };

const pausing = {
  ...look,
  parameters: { board: { type: "string", description: "Name one of lane, board and all" } },
  present: ({ pause, lanes, boards }: Output<"fleet.status">) => ({
    all_paused: pause !== null,
    paused_lanes: lanes.flatMap((lane) => (lane.pause ? lane.name : [])),
    paused_boards: boards.flatMap((board) => (board.pause ? board.slug : [])),
  }),
};

/** What the board page can do and show. */
export const OVERSIGHT_TOOLS: Tool[] = [
  toolFor("kanban_assign", "cards.assign", move),
  toolFor("kanban_reassign", "cards.reassign", stop),
  toolFor("kanban_edit", "cards.edit", {
    ...move,
    // Null cannot mean this, since models send it for whatever they leave out.
    parameters: {
      clear: { type: "array", items: { type: "string", enum: CLEARABLE }, description: "Fields to empty" },
    },
    send({ client }, { clear, ...input }) {
      const cleared = CLEARABLE.filter((key) => [clear].flat().includes(key)).map((key) => [key, null]);
      return client.call("cards.edit", { ...input, ...Object.fromEntries(cleared) });
    },
  }),
  toolFor("kanban_unlink", "cards.unlink", {
    ...move,
    rename: { id: "child_id", parent: "parent_id" },
    required: ["child_id"],
  }),
  toolFor("kanban_promote", "cards.promote", move),
  toolFor("kanban_schedule", "cards.schedule", stop),
  toolFor("kanban_reclaim", "cards.reclaim", stop),
  toolFor("kanban_archive", "cards.archive", stop),
  toolFor("kanban_set_model", "cards.setModel", move),
  toolFor("kanban_reopen_review", "cards.reopenReview", move),
  toolFor("kanban_reopen", "cards.reopen", move),
  toolFor("kanban_shelve", "cards.shelve", move),
  toolFor("kanban_claim", "cards.claim", {
    ...move,
    // A person goes on with their own credential, so no token need end up in a transcript.
    present: ({ run_id, lease_expires_at, workspace_path, token, ...card }, _input, { self }) =>
      compact({
        task_id: card.id,
        status: card.status,
        run_id,
        lease_expires_at,
        workspace_path,
        token: self.kind === "run" ? token : null,
      }),
  }),
  toolFor("kanban_remove_attachment", "attachments.remove", { ...look, present: ({ id }) => ({ removed: id }) }),
  toolFor("kanban_pause", "fleet.pause", pausing),
  toolFor("kanban_resume", "fleet.resume", pausing),

  toolFor("kanban_why", "cards.why", { ...look, present: compact }),
  toolFor("kanban_stats", "boards.stats", look),
  toolFor("kanban_diagnostics", "fleet.diagnostics", {
    ...look,
    present: ({ cards, truncated }) => ({
      problems: cards.flatMap(({ task_id, diagnostics }) =>
        diagnostics.map(({ kind, severity, title, detail, actions }) => ({
          task_id,
          kind,
          severity,
          title,
          detail,
          fixes: actions.map(({ label, command }) => `${label}: ${command}`),
        })),
      ),
      truncated,
    }),
  }),
  toolFor("kanban_boards", "boards.list", {
    audience: [(self) => self.boards?.length !== 1],
    present: (boards) => ({
      boards: boards.map(({ slug, name, description }) => compact({ slug, name, description })),
    }),
  }),
  toolFor("kanban_inbox", "attention.list", {
    ...look,
    present: ({ items, total }) => ({ items: items.map(compact), total }),
  }),
  toolFor("kanban_log", "runs.log", {
    ...look,
    description: "Read the end of a run's log, or a part of it. kanban_show lists a card's runs.",
    send: ({ client }, { limit = LOG_TAIL_BYTES, offset = -limit, ...input }) =>
      client.call("runs.log", { ...input, limit, offset }),
  }),
  toolFor("kanban_changes", "events.list", {
    ...look,
    description: "Learn what has happened since a cursor. Call it without one to get the present cursor.",
    send: ({ client, board }, input) => client.call("events.list", { board, ...input }),
    present: ({ events, cursor, more }, { kinds }) => ({
      changes: events.filter(({ kind }) => kinds || !BOOKKEEPING.has(kind)).map(happened),
      cursor,
      more,
    }),
  }),
];
