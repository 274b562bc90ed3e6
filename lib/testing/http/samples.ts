import { inputSchemaOf } from "@/lib/api/http/input";
import type { OperationName } from "@/lib/api/operations";
import { VERSION } from "@/lib/model/version";
import { announcement } from "@/lib/testing/hosts";
import { PASSWORD, type Things } from "./things";

export type Sample = Record<string, unknown>;

/** The fields that name something on a board, whichever operation has them. */
export function idsOf(things: Things): Sample {
  const { ready, spare, conversation } = things;
  return {
    board: things.board,
    id: ready,
    ids: [ready],
    task_id: ready,
    card: ready,
    parent: spare,
    parents: [spare],
    related: [spare],
    reviews: spare,
    created_cards: [spare],
    comment_id: things.comment,
    attachment_id: things.attachment,
    run_id: things.worker.run_id,
    job: things.job,
    context_from: [things.job],
    conversation,
    to: `conversation:${conversation}`,
    deliver: [`conversation:${conversation}`],
    failure_deliver: [`conversation:${conversation}`],
    site: things.site,
    scan: things.scan,
    patch: things.patch.id,
    proposal_id: things.proposal,
    delivery: things.delivery,
    entry: things.entry,
  };
}

const PLAIN: Sample = {
  ...{ title: "New", body: "Hello", text: "Hello", what: "Help", reason: "Because", query: "Words" },
  ...{ name: "fresh", assignee: "desk", filename: "new.txt", to: "file:log", cursor: 0, allow: true },
};

/** What an operation needs besides, or instead of, the usual value of each required field. */
function particulars(things: Things): Partial<Record<OperationName, Sample>> {
  const { shared, board, tenant, ready, review, running, triage } = things;
  const { runner_id, run_id } = things.remote;
  const all = (names: string, sample: Sample) => Object.fromEntries(names.split(/\s+/).map((name) => [name, sample]));
  const own = { runner_id, run_id };
  const job = { schedule: "every 2h", prompt: "Hello", lane: "agent" };
  const peerTask = { peer: "p", state: "sending", message_id: "m", task_id: null, context_id: null, answers: null };
  return {
    ...all("cards.approve cards.reject cards.reopenReview", { id: review }),
    ...all("cards.reclaim cards.pauseGoal cards.takeOver cards.override", { id: running }),
    ...all("cards.promote cards.specify cards.decompose", { id: triage }),
    ...all("inbound.show inbound.cancel", { id: things.inbound }),
    ...all("erase.preview erase.run", { text: "Said nowhere" }),
    ...all("fleet.pause fleet.resume", { board }),
    ...all("subscriptions.add subscriptions.remove", { id: ready }),
    ...all("forms.show forms.submit forms.update forms.remove", { name: things.form }),
    ...all("lanes.update lanes.remove lanes.test", { name: "idle" }),
    ...all("users.update users.link", { name: "author" }),
    "gates.update": { name: "tests" },
    ...all("repos.show repos.update repos.remove", { name: "site" }),
    ...all("hosts.update hosts.revoke", { name: "far" }),
    ...all("models.update models.test", { name: "planner" }),
    "targets.update": { address: "file:log" },
    ...all("jobs.preview jobs.create", job),
    ...all("blueprints.preview blueprints.use", { key: "board-standup" }),
    ...all("runner.renew runner.stop runner.poll runner.claim", { runner_id }),
    ...all("runner.resume runner.usage runner.peerTask runner.hold runner.beginChecks", own),
    ...all("runner.appendLog runner.storeArtifact runner.release", own),
    "asks.answer": { id: things.worker.id, ask_id: things.ask },
    "attachments.addUrl": { url: `${shared.site.origin}/${board}/` },
    "boards.column": { status: "ready" },
    "boards.create": { slug: "fresh" },
    "boards.import": { as: "fresh" },
    "cards.createGraph": { cards: [{ title: "New", parents: [ready] }] },
    "cards.edit": { title: "Better" },
    "cards.editComment": { version: 1 },
    "cards.grant": { id: running, turns: 1 },
    "cards.hide": { id: things.archived },
    "cards.land": { id: things.done },
    "cards.revert": { id: things.done },
    "cards.move": { priority: 3 },
    "cards.place": { host_labels: ["gpu"] },
    "cards.port": { to: "default" },
    "cards.heartbeat": { id: things.worker.id },
    "cards.reopen": { id: things.done, reason: "Because" },
    "cards.requestChanges": { id: review, reason: "Because" },
    "cards.setChecks": { add_gates: ["tests"] },
    "cards.setModel": { model: "m" },
    "cards.swarm": { goal: "Win", workers: [{ assignee: "desk", title: "A" }], verifier: "desk", synthesizer: "desk" },
    "cards.unblock": { id: things.blocked },
    "cards.unlink": { id: things.child, parent: ready },
    "conversations.create": { lane: "agent" },
    "conversations.update": { title: "Better" },
    "dependents.list": { kind: "lane", name: "desk" },
    "docs.decide": { ids: [things.page], decision: "dismiss" },
    "docs.diff": { card: things.page },
    "docs.scan": { url: `${shared.site.origin}/fresh/` },
    "fleet.update": { slots: 3 },
    "gates.add": { command: "true" },
    "hosts.join": { version: VERSION, token_sha256: "0".repeat(64) },
    "hosts.remove": { name: "gone" },
    "import.hermes": { path: shared.hermesHome, prefix: "old" },
    "inbound.send": { message_id: "fresh", board, text: "Hello" },
    "intents.begin": { id: things.worker.id, key: "fresh" },
    "intents.finish": { id: running, key: "begun", result: "Sent" },
    "jobs.confirm": { job: things.draftJob },
    "jobs.resume": { job: things.pausedJob },
    "jobs.run": { job: things.idleJob },
    "jobs.setWebhook": { enabled: true },
    "jobs.update": { name: "Better" },
    "lanes.add": { command: "true" },
    "manifest.show": { id: running },
    "models.add": { model_id: "m", base_url: shared.modelUrl },
    "gates.remove": { name: "tests", force: true },
    "models.remove": { name: "planner", force: true },
    "targets.remove": { address: "file:log", force: true },
    "patches.approve": { hash: things.patch.hash },
    "patches.propose": { target: "memory:fresh", content: "Hello" },
    "patches.readTarget": { target: "memory:applied", tenant },
    "patches.revert": { patch: things.applied },
    "patchFolders.add": { path: shared.hermesHome },
    "patchFolders.remove": { name: "app", force: true },
    "plugins.update": { enabled: false },
    "repos.add": { location: shared.folder },
    "repos.removePlace": { name: "site", host: "far" },
    "review.decide": { decision: "approve", items: [things.lowRisk] },
    ...all("runner.followChore runner.takeParcel runner.forgetChore", { chore_id: 1 }),
    ...all("runner.sendParcel runner.answerChore", { chore_id: 1 }),
    "runner.advanceLanding": { ...own, status: "checking", branch: "main" },
    "runner.askCommits": { repo: "elsewhere", from: "local", branch: "main", commit: null, haves: [] },
    "runner.endLanding": { ...own, outcome: "failed" },
    "runner.findRepository": { card: things.remote.id, facts: null },
    "runner.findUnused": { cards: [ready], stores: ["0".repeat(16)] },
    "runner.parcel": { parcel_id: 1 },
    "runner.storeParcel": { ...own, commit: "0".repeat(40) },
    "runner.adopt": { ...own, from_runner_id: runner_id },
    "runner.announce": announcement(),
    "runner.reportConfinement": { mechanism: "landlock", limits_network: false, as_root: false, obstacle: null },
    "runner.ask": { ...own, detail: "rm" },
    "runner.beginTurn": { ...own, workspace: "/work", inputs: "/inputs" },
    "runner.deliver": { run_id, "cards.block": { id: things.remote.id, reason: "Stuck" } },
    "runner.fail": { ...own, outcome: "crashed", error: "It broke" },
    "runner.forgetWorkspace": { card: things.remote.id, removed: true },
    "runner.keepLate": { run_id, attachment_ids: [] },
    "runner.notePeers": { peers: [] },
    "runner.dropPeerTask": { run_id },
    "runner.register": { pid: 1, birth: null, standing: true },
    "runner.savePeerTask": { ...own, task: { ...peerTask, seen_comment: 0 } },
    "runner.settle": { ...own, artifacts: [] },
    "runner.spawned": { ...own, pid: 1, birth: null },
    "runner.storeLateFile": { run_id },
    "runs.answer": { run_id: things.jobRun.run_id, ask_id: things.jobAsk },
    "runs.asks": { run_id: things.jobRun.run_id },
    "sessions.redeemLink": { token: shared.link },
    "sessions.signIn": { name: "author", password: PASSWORD },
    "skills.keep": { name: "deploy", version: shared.skill.hash },
    "skills.load": { name: "deploy" },
    "targets.add": { address: "file:fresh", location: `${shared.folder}/fresh.log` },
    "telegram.unpair": { chat_id: "7" },
    "tokens.create": { person: "author" },
    "tokens.revoke": { token_id: shared.tokenId },
    "users.add": { roles: ["admin"] },
    "views.remove": { name: "Mine" },
  };
}

/** One install cannot be in every state. Those who may call these get past every check of access, and are told this. */
export const STOPS_AT: Partial<Record<OperationName, string>> = {
  "boards.archive": "Drain it first",
  "boards.restore": "is not archived",
  "cards.land": "has no commit to land",
  "cards.revert": "has not landed",
  "cards.override": "is being worked on",
  "jobs.output": "has not run yet",
  "lanes.followTest": 'on the board \\"muster-lane-tests',
  "runner.advanceLanding": "is no landing",
  "runner.answerChore": "has no part in chore",
  "runner.askCommits": "works on no repository",
  "runner.endLanding": "is no landing",
  "runner.followChore": "has no part in chore",
  "runner.parcel": "has no use for parcel",
  "runner.sendParcel": "has no part in chore",
  "runner.takeParcel": "has no part in chore",
  "runner.beginChecks": "has submitted no hand-off",
  "runner.release": "has not ended",
  "runner.settle": "has submitted no hand-off",
  "runner.storeArtifact": "has submitted no hand-off",
  "sample.remove": "There is no sample board",
};

/** A request that does the operation's work on these things, for a caller who may. */
export function sampleOf(name: OperationName, things: Things): Sample {
  const usual = { ...idsOf(things), ...PLAIN };
  const required = (inputSchemaOf(name).required ?? []).map((field) => [field, usual[field]]);
  return { ...Object.fromEntries(required), ...particulars(things)[name] };
}
