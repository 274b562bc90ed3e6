import { joinHost } from "./hosts";
import type { Install, Person } from "./install";

/** Would run, load or link if any page took it for markup. */
const MARKUP =
  '<img src=x onerror="window.ran=1"><script>window.ran=1</script> [go](javascript:window.ran=1) <a href="javascript:window.ran=1">go</a>';

const RIGHT_TO_LEFT = "مراجعة تقرير المبيعات للربع الثالث (Q3) قبل إرساله إلى مجلس الإدارة";
const LONG = `Reconcile the ledger of ${"every-regional-warehouse-".repeat(4)}against the bank, ${"and explain each difference, ".repeat(8)}`;

const BOARD = "/boards/default";
const SETTINGS = [
  "boards",
  "repositories",
  "lanes",
  "hosts",
  "gates",
  "forms",
  "models",
  "notifications",
  "network",
  "backups",
  "erase",
  "folders",
  "import",
  "people",
  "account",
];

/** Every page that a new install has. */
export const PAGES = [
  BOARD,
  `${BOARD}?view=list`,
  `${BOARD}?group=lane`,
  `${BOARD}/graph`,
  `${BOARD}/new`,
  "/review",
  "/inbox",
  "/requests",
  "/runs",
  "/fleet",
  "/cron",
  "/cron/new",
  "/cron/blueprints",
  "/cron/blueprints?use=recurring-card",
  "/conversations",
  "/loops",
  "/insights",
  "/learn",
  "/learn/skills",
  "/search?q=ledger",
  ...SETTINGS.map((section) => `/settings/${section}`),
  "/nothing-here",
];

/** Puts awkward text in every field that takes text, and returns the pages that this adds. */
export async function fill(muster: Install, admin: Person): Promise<string[]> {
  const env = { TEXT: MARKUP };
  const command = `echo "$TEXT"; echo "$TEXT" > page.html; echo "$TEXT" > notes.md
muster propose memory:ledger --file notes.md --reason "$TEXT"
muster request-review "$MUSTER_CARD" --summary "$TEXT" --artifact page.html --artifact notes.md`;
  await muster.call("lanes.add", { name: "writer", description: MARKUP, command, env });
  await muster.call("lanes.add", { name: "builder", command: 'echo "→ read: $TEXT"; sleep 600', env });
  await muster.call("lanes.add", { name: "desk", kind: "manual", description: RIGHT_TO_LEFT });
  await muster.call("gates.add", { name: "tests", description: MARKUP, command: 'echo "$TEXT"' });
  await muster.call("boards.update", { board: "default", description: MARKUP });
  await muster.call("boards.create", { slug: "other", name: MARKUP.slice(0, 60) });
  const fields = [
    { label: MARKUP.slice(0, 60), type: "choice" as const, help: MARKUP, options: [RIGHT_TO_LEFT, "<b>"] },
  ];
  await muster.call("forms.add", { name: "bug", board: "default", title: MARKUP.slice(0, 60), fields });

  const add = (input: Parameters<Install["addCard"]>[0]) => muster.addCard(input, admin.token);
  const reviewed = await add({ title: MARKUP, body: MARKUP, tenant: "<b>acme", assignee: "writer", gates: ["tests"] });
  const running = await add({ title: RIGHT_TO_LEFT, body: RIGHT_TO_LEFT, assignee: "builder", priority: 2 });
  const held = await add({ title: LONG, assignee: "desk", initial_status: "blocked", block_reason: MARKUP });
  await add({ title: "Publish the ledger", parents: [held.id, reviewed.id], assignee: "writer" });
  await add({ title: "주간 회의록 정리", triage: true });
  await add({ title: "Rotate the keys", assignee: "nobody", priority: 1 });
  await muster.call("cards.schedule", { id: (await add({ title: "Renew the domain" })).id, wake_in: "3d" });
  for (const title of [LONG, RIGHT_TO_LEFT, "Count the stock"]) {
    const { id } = await add({ title, assignee: "desk" });
    await muster.call("cards.claim", { id });
    await muster.call("cards.complete", { id, summary: MARKUP, metadata: { [MARKUP]: MARKUP }, force: true });
  }
  await muster.call("cards.comment", { id: running.id, body: `@${admin.name} ${MARKUP}`, author: "<i>me" });
  const cards = [reviewed, running, held].map(({ id }) => `${BOARD}/cards/${id}`);
  return [
    ...cards,
    await addHosts(muster),
    "/forms/bug",
    ...(await addJobs(muster)),
    await addConversation(muster, admin),
    await addPatches(muster, admin),
  ];
}

async function addHosts(muster: Install): Promise<string> {
  const { code } = await muster.call("hosts.invite", { allowed_lanes: ["trainer"] });
  const name = "the-server-under-the-stairs-in-the-second-lab.internal.example";
  await joinHost(muster, name, { code, lanes: ["trainer", "deployer"], labels: ["gpu", "linux"], gates: ["tests"] });
  await (await joinHost(muster, "laptop", { lanes: ["designer"], labels: ["mac"] })).stop();
  const settings = { setup: `echo '${MARKUP}'`, copy: [".env", "<b>.json"], gates: ["tests"] };
  await muster.call("repos.add", { name: "ledger", host: "laptop", location: `/Users/${LONG}`, ...settings });
  const { id } = await muster.addCard({ title: "Export the icons", assignee: "designer", host_labels: ["mac"] });
  return `${BOARD}/cards/${id}`;
}

async function addConversation(muster: Install, { token }: Person): Promise<string> {
  await muster.call("lanes.add", { name: "talker", command: 'echo "$TEXT"', env: { TEXT: MARKUP } });
  const { id } = await muster.call("conversations.create", { board: "default", lane: "talker", title: MARKUP }, token);
  for (const text of [RIGHT_TO_LEFT, `/goal ${MARKUP}\ngate: true`, `/heartbeat every 1h ${LONG}`, "/kanban list"]) {
    await muster.call("conversations.send", { conversation: id, text }, token);
  }
  return `/conversations/${id}`;
}

async function addPatches(muster: Install, { token }: Person): Promise<string> {
  await muster.call("patchFolders.add", { name: "app", path: muster.makeFolder("<b>settings") });
  const propose = (target: string, tenant?: string) =>
    muster.call("patches.propose", {
      board: "default",
      target,
      tenant,
      content: `${MARKUP}\n${LONG}\n`,
      reason: MARKUP,
    });
  for (const { id, hash } of [await propose("skill:ledgers"), await propose("memory:banks", "<b>acme")]) {
    await muster.call("patches.approve", { patch: id, hash }, token);
  }
  return `/review?patch=${(await propose("config:app/ledger.html")).id}`;
}

async function addJobs(muster: Install): Promise<string[]> {
  const daily = { board: "default", schedule: "0 9 * * *" };
  await muster.call("jobs.create", { ...daily, name: RIGHT_TO_LEFT, card: { title: LONG, body: MARKUP } });
  const script = { name: MARKUP.slice(0, 60), command: `echo '${MARKUP}'` };
  const { id } = await muster.call("jobs.create", { ...daily, ...script, confirm: true });
  await muster.call("jobs.run", { job: id });
  return [`/cron/jobs/${id}`, `/cron/jobs/${id}/edit`];
}
