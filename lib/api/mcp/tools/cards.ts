import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { servedLanes } from "@/lib/model/placement";
import type { HostView } from "@/lib/model/views/hosts";
import { compact, listed, moved } from "../present";
import { overseers, type Tool, toolFor } from "../tool";

const LIST = { usual: 50, most: 200 };

/** Making cards, linking them and finding them. */
export const CARD_TOOLS: Tool[] = [
  toolFor("kanban_search", "cards.search", {
    audience: [overseers],
    readOnly: true,
    send: ({ client, board }, input) => client.call("cards.search", { board, ...input }),
    present: ({ hits, next, indexing }) =>
      compact({
        tasks: hits.map(({ id, title, status, assignee, snippet }) =>
          compact({
            id,
            title,
            status,
            assignee,
            [snippet?.source ?? "body"]: snippet?.parts.map(({ text }) => text).join(""),
          }),
        ),
        after: next,
        indexing: indexing || null,
      }),
  }),
  toolFor("kanban_list", "cards.list", {
    audience: [overseers],
    rename: { archived: "include_archived" },
    omit: ["mine", "session", "workflow_template_id", "step_key"],
    parameters: { limit: { type: "integer", description: `${LIST.usual} unless given, and at most ${LIST.most}` } },
    // One more than was asked for tells whether there is a next page.
    send: async ({ client }, input) => client.call("cards.list", { ...input, limit: pageSize(input.limit) + 1 }),
    present(cards, { limit }) {
      const page = cards.slice(0, pageSize(limit));
      const truncated = cards.length > page.length;
      return { tasks: page.map(listed), count: page.length, truncated, after: truncated ? page.at(-1)?.id : undefined };
    },
  }),
  toolFor("kanban_create", "cards.create", {
    description:
      "Create a card for someone else to do. Its worker knows only its body and its parents' hand-offs. " +
      "Take the assignee from kanban_lanes; never invent one.",
    omit: ["created_by", "session_id"],
    required: ["assignee"],
    present: moved,
  }),
  toolFor("kanban_link", "cards.link", {
    rename: { id: "child_id", parent: "parent_id" },
    required: ["child_id"],
    present: moved,
  }),
  toolFor("kanban_unblock", "cards.unblock", { audience: [overseers], required: ["task_id"], present: moved }),
  toolFor("kanban_repos", "repos.list", {
    audience: [(self) => can(self, "route")],
    present: (all) => ({ repos: all.map(({ name, branch, method }) => compact({ name, branch, lands_by: method })) }),
  }),
  toolFor("kanban_lanes", "fleet.status", {
    description: "List who can be given a card: each lane, with what it is for and how busy it is, and the people.",
    audience: [(self) => can(self, "create")],
    present: ({ lanes, hosts, people }) => ({
      lanes: lanes.map(({ settings: _settings, sample: _sample, server_slots: _slots, remote: _remote, ...lane }) =>
        compact(lane),
      ),
      ...(hosts.length > 1 && { hosts: hosts.filter(({ state }) => state !== "revoked").map(toChoice) }),
      people,
    }),
  }),
];

/** What an agent needs in order to pick a card's host_labels. */
function toChoice(host: HostView): object {
  const { name, state, labels } = host;
  return { name, state, labels, lanes: servedLanes(host) };
}

function pageSize(limit: number = LIST.usual): number {
  if (Number.isInteger(limit) && limit >= 1 && limit <= LIST.most) return limit;
  throw new Refusal("invalid", `limit must be a whole number from 1 to ${LIST.most}.`);
}
