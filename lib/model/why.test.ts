import { expect, test } from "vitest";
import type { CardFace } from "./views/card";
import type { FleetView, LaneView } from "./views/fleet";
import { explain } from "./why";

const pause = { since: 0, until: null, reason: "Upgrade" };
const lane: LaneView = {
  name: "builder",
  kind: "command",
  description: "",
  slots: 1,
  running: 0,
  queued: 0,
  roles: [],
  sample: false,
  pause: null,
  settings: null,
};
const server = {
  name: "local",
  state: "up",
  labels: [],
  slots: 8,
  running: 0,
  gates: "any",
  last_contact_at: 100,
  lanes: [{ name: "builder", kind: "command", slots: 1, running: 0, refused: null }],
};
const lab = { ...server, name: "lab", labels: ["gpu"], gates: ["test"] };
const fleet: FleetView = {
  now: 100,
  dispatcher: { alive: true, last_tick_at: 100 },
  clocks: [],
  pause: null,
  slots: { used: 0, total: 8 },
  lanes: [lane],
  hosts: [server, lab],
  boards: [{ slug: "default", ready: 0, running: 0, slots: null, pause: null }],
  people: ["mem"],
};
const card: CardFace = {
  id: "t_1",
  seq: 1,
  board: "default",
  title: "A card",
  status: "ready",
  priority: 0,
  assignee: "builder",
  tenant: null,
  created_by: "mem",
  status_since: 0,
};
const parent = { id: "t_0", title: "Parent", status: "running", assignee: "builder", cancelled: false } as const;
const labAway = { hosts: [server, { ...lab, state: "absent" }] };
const hold = { kind: "needs_input", reason: "Which year?", clearer: "requester", needs_person: false } as const;

/** A row with a command is a card that is stuck. */
const CASES: [code: string, card: Partial<CardFace>, fleet: Partial<FleetView>, command?: string][] = [
  ["reference", { status: "todo", reference: true }, {}],
  ["triage", { status: "triage" }, {}, "promote t_1"],
  ["waiting_on_parent", { status: "todo", waiting_on: { count: 2, first: parent } }, {}, "why t_0"],
  [
    "parent_cancelled",
    { status: "review", waiting_on: { count: 1, first: { ...parent, cancelled: true } } },
    {},
    "unlink t_0 t_1",
  ],
  ["parked", { status: "scheduled" }, {}, "unblock t_1"],
  ["scheduled", { status: "scheduled", wake_at: 400 }, {}],
  ["unassigned", { assignee: null }, {}, "assign t_1 LANE"],
  ["unknown_assignee", { assignee: "ghost" }, {}, "assign t_1 LANE"],
  ["manual", { assignee: "mem" }, {}, "claim t_1"],
  ["board_archived", {}, { boards: [] }, "boards restore default"],
  ["paused", {}, { pause }, "resume --all"],
  ["paused", {}, { lanes: [{ ...lane, pause }] }, "resume --lane builder"],
  ["dispatcher_down", {}, { hosts: [{ ...server, state: "absent" }] }, "up"],
  ["starting", {}, { hosts: [{ ...server, state: "absent" }, lab] }],
  ["starting", { placement: { labels: ["gpu", "lab"], gates: ["test"] } }, {}],
  ["no_host", {}, { hosts: [{ ...lab, state: "revoked" }] }, "hosts"],
  ["no_host_label", { placement: { labels: ["gpu", "local"] } }, {}, "place t_1 --host-label none"],
  ["host_gates", { placement: { host: "lab", gates: [null] } }, {}, "checks t_1"],
  ["workspace_elsewhere", { placement: { host: "laptop" } }, {}, "place t_1 --leave-workspace"],
  [
    "host_absent",
    { placement: { host: "lab" } },
    { hosts: [server, { ...lab, state: "absent" }] },
    "place t_1 --leave-workspace",
  ],
  ["host_drained", {}, { hosts: [{ ...lab, state: "draining" }] }, "hosts resume lab"],
  ["host_full", { placement: { host: "lab" } }, { hosts: [server, { ...lab, running: 8 }] }],
  [
    "host_absent",
    { status: "running", run: { id: 1, phase: "checking", host: "lab" } },
    { hosts: [{ ...lab, state: "absent" }] },
    "reclaim t_1",
  ],
  ["host_absent", { source: { repo: "shop", home: "lab", hosts: ["lab"] } }, labAway, "hosts"],
  ["starting", { source: { repo: "shop", home: "lab", hosts: ["lab", "local"] } }, labAway],
  ["starting", { source: { repo: "shop", home: "lab", hosts: ["lab"] }, placement: { host: "local" } }, labAway],
  ["landing", { status: "review", landing: { state: "queued", branch: "main", home: "lab" } }, {}],
  ["host_absent", { status: "review", landing: { state: "queued", branch: "main", home: "lab" } }, labAway, "hosts"],
  ["landing_failed", { status: "review", landing: { state: "failed", branch: "main" } }, {}, "approve t_1 --merge"],
  ["unlanded", { status: "done", landing: { state: "unlanded", branch: null } }, {}, "land t_1"],
  ["pull_request_open", { status: "done", landing: { state: "open", branch: "main" } }, {}],
  ["stopping", { stopping: true }, {}],
  ["backoff", { retry: { at: 101, error: null } }, {}],
  ["starting", { retry: { at: 100, error: null } }, {}],
  ["checking", { status: "running", run: { id: 1, phase: "checking", claimed_by: "builder", activity: null } }, {}],
  ["blocked", { status: "blocked", hold }, {}, 'unblock t_1 --reason "…"'],
  ["review", { status: "review", reviewer: "builder" }, {}, "approve t_1"],
  ["starting", { status: "review", reviewer: "builder" }, { lanes: [{ ...lane, roles: ["reviewer"] }] }],
  ["cancelled", { status: "archived", cancelled: true }, {}],
  ["archived", { status: "archived", reference: true }, {}],
];

test.each(CASES)("%s: %j", (code, face, state, command) => {
  const why = explain({ ...card, ...face }, { ...fleet, ...state });

  const action = { moving: false, who: expect.any(String), how: expect.any(String), command: `muster ${command}` };
  expect(why).toMatchObject({ code, ...(command ? action : { moving: true, command: null }) });
});

test("a hold gives its reason, and who may clear it", () => {
  const why = explain({ ...card, status: "blocked", hold: { ...hold, needs_person: true } }, fleet);

  expect(why).toMatchObject({ reason: "Which year?", who: "mem or an orchestrator (a person, not an agent)" });
});
