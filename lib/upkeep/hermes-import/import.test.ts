import { cpSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createHermesHome, THEN } from "@/lib/testing/hermes-import/home";
import { brokenInvariants } from "@/lib/testing/invariants";
import { refused } from "@/lib/testing/refusals";
import { createWorld, tempFolder } from "@/lib/testing/world";

function setUp() {
  const world = createWorld();
  const home = createHermesHome();
  async function bring(input: { path?: string; prefix?: string; dry_run?: boolean } = {}) {
    const report = await world.owner.call("import.hermes", { path: home.root, ...input });
    expect(brokenInvariants(world.app.home)).toEqual([]);
    return { ...report, said: report.notes.map(({ message }) => message).join("\n") };
  }
  return { world, home, bring };
}

function contentsOf(root: string) {
  const names = readdirSync(root, { recursive: true, encoding: "utf8" }).sort();
  return names.map((name) => [name, statSync(join(root, name)).isFile() && readFileSync(join(root, name), "hex")]);
}

test("carries a live board with its history, paused, and leaves the source as it was", async () => {
  const { world, home, bring } = setUp();
  const board = home.board();
  board.card("t_00000001", { status: "review", assignee: "editor" });
  const metadata = JSON.stringify({ artifacts: ["/old/kanban/attachments/t_00000001/draft.md"] });
  const run_id = board.run("t_00000001", { outcome: "review_requested", summary: "Drafted.", metadata });
  board.event("t_00000001", "review_requested", { implementer: "writer", reviewer: "editor" }, { run_id });
  board.comment("t_00000001", "Größe?");
  board.attach("t_00000001", "draft.md");
  home.write("kanban/attachments/t_00000001/draft.md", "# Draft");
  home.write("kanban/logs/t_00000001.log.1", "first\n");
  home.write("kanban/logs/t_00000001.log", "second\n");
  board.card("t_00000002", { status: "todo" });
  board.link("t_00000001", "t_00000002");
  board.card("t_00000003", { status: "blocked" });
  board.event("t_00000003", "blocked", { reason: "Green or grey?", kind: "capability" });
  board.card("t_00000004", { status: "running", worker_pid: process.pid });
  board.run("t_00000004", { status: "running", ended_at: null, worker_pid: process.pid });
  const before = contentsOf(home.root);

  const rehearsal = await bring({ dry_run: true });
  expect(await world.owner.call("cards.list", { board: "default" })).toEqual([]);
  const report = await bring();

  expect(contentsOf(home.root)).toEqual(before);
  expect(report).toEqual({ ...rehearsal, dry_run: false, complete: true });
  expect((await world.owner.call("boards.show", { board: "default" })).pause).not.toBeNull();
  const reviewed = await world.show("t_00000001");
  expect(reviewed).toMatchObject({
    task: { created_at: THEN, implementer: "writer", reviewer: "editor" },
    children: ["t_00000002"],
    comments: [{ author: "user", body: "Größe?" }],
    handoffs: [{ summary: "Drafted.", artifacts: [{ filename: "draft.md", size: 7 }] }],
  });
  expect((await world.owner.call("runs.log", { run_id: reviewed.runs[0].id })).text).toBe("first\nsecond\n");
  expect((await world.show("t_00000003")).task.hold).toMatchObject({ reason: "Green or grey?", kind: "capability" });
  expect(await world.show("t_00000004")).toMatchObject({
    task: { status: "ready" },
    runs: [{ outcome: "reclaimed", worker_pid: null, stopping: false }],
  });

  await (await world.person("rita", "reviewer")).call("cards.approve", { id: "t_00000001" });
  await world.owner.call("cards.unblock", { id: "t_00000003" });
  expect([await world.status("t_00000002"), await world.status("t_00000003")]).toEqual(["ready", "ready"]);
  expect(brokenInvariants(world.app.home)).toEqual([]);
});

test("a second import, from another path, adds what is new and undoes nothing", async () => {
  const { world, home, bring } = setUp();
  const board = home.board();
  board.card("t_00000001", { status: "running" });
  board.run("t_00000001", { status: "running", ended_at: null });
  for (const id of ["t_00000002", "t_00000003"]) {
    board.card(id, { status: "todo" });
    board.link("t_00000001", id);
  }
  board.comment("t_00000003", "Same");
  await bring();
  await world.owner.call("cards.unlink", { id: "t_00000003", parent: "t_00000001" });
  await world.owner.call("cards.block", { id: "t_00000003", reason: "Held here" });

  board.db.exec(`UPDATE tasks SET status = 'done' WHERE id <> 't_00000002';
    UPDATE task_runs SET outcome = 'completed', summary = 'Finished.', ended_at = ${THEN + 99}`);
  board.comment("t_00000003", "Same");
  board.card("t_00000004");
  const path = tempFolder();
  cpSync(home.root, path, { recursive: true });
  const report = await bring({ path });

  expect(report.boards[0].counts).toMatchObject({ cards: { added: 1 }, comments: { added: 1 }, links: { added: 0 } });
  expect(await world.show("t_00000001")).toMatchObject({ task: { status: "done" }, latest_summary: "Finished." });
  expect(await world.status("t_00000002")).toBe("ready");
  expect(await world.show("t_00000003")).toMatchObject({ task: { status: "blocked" }, parents: [] });
  expect(report.said).toContain("changed on both sides");
  const again = await bring();
  expect(Object.values(again.boards[0].counts).filter(({ added }) => added > 0)).toEqual([]);
});

test("another source is never merged: it takes a prefix, and a taken id is changed", async () => {
  const { world, home, bring } = setUp();
  home.board().card("t_00000001", { title: "First" });
  await bring();
  const other = createHermesHome();
  other.board("alpha").card("t_00000009");
  const board = other.board();
  board.card("t_00000001", { title: "Second", created_at: THEN - 5 });
  board.card("t_00000002", { status: "todo" });
  board.link("t_00000001", "t_00000002");

  await refused(bring({ path: other.root }), "conflict", "Give a prefix");
  await refused(world.show("t_00000009"), "not_found");
  const report = await bring({ path: other.root, prefix: "laptop" });

  const id = report.boards[0].renamed.t_00000001;
  expect((await world.show("t_00000001")).task.title).toBe("First");
  expect(await world.show(id)).toMatchObject({
    task: { title: "Second", board: "laptop-default" },
    children: ["t_00000002"],
  });
  expect((await bring({ path: other.root, prefix: "laptop" })).boards[0].counts.cards.added).toBe(0);
});

test("a board with Muster's own cards is not filled, and only an admin imports", async () => {
  const { world, home, bring } = setUp();
  home.board().card("t_00000001");
  await world.card();
  await refused(bring(), "conflict", "never merged");
  await refused((await world.person("otto", "orchestrator")).call("import.hermes", { path: home.root }), "forbidden");
});

test("an interrupted import resumes", async () => {
  const { world, home, bring } = setUp();
  const board = home.board();
  for (let n = 0; n < 300; n++) board.card(`t_${n}`, { status: n === 0 ? "todo" : "ready" });
  board.link("t_299", "t_0");
  const { database } = world.app;
  const { write } = database;
  let writes = 0;
  database.write = (work) => (++writes === 3 ? Promise.reject(new Error("Cut off")) : write(work));
  await expect(bring()).rejects.toThrow("Cut off");

  expect((await bring()).boards[0].counts.cards).toEqual({ source: 300, added: 50, already: 250, missing: 0 });
  expect(await world.show("t_0")).toMatchObject({ task: { status: "todo" }, parents: ["t_299"] });
});

test("reads an old schema from one kanban.db", async () => {
  const { world, home, bring } = setUp();
  const board = home.board("garden", { old: true });
  board.card("t_a1b2", { status: "blocked", spawn_failures: 5, last_spawn_error: "No such profile" });
  board.event("t_a1b2", "spawn_auto_blocked", { failures: 5 });
  board.card("t_c3d4", { status: "running" });
  board.card("t_e5f6", { status: "done", result: "412 plots" });
  home.write("kanban/boards/garden/logs/t_c3d4.log", "output");

  const report = await bring({ path: join(home.root, "kanban/boards/garden/kanban.db") });

  expect(report).toMatchObject({ complete: true, boards: [{ board: "garden", counts: { logs: { added: 1 } } }] });
  expect((await world.show("t_a1b2")).task).toMatchObject({
    consecutive_failures: 5,
    hold: { kind: "breaker", reason: "Hermes gave up on it: No such profile" },
  });
  expect((await world.show("t_e5f6")).handoffs).toMatchObject([{ result: "412 plots" }]);
});

test("lists what it cannot carry, and reads nothing outside the home", async () => {
  const { world, home, bring } = setUp();
  const outside = createHermesHome();
  outside.write("private.txt", "private");
  const secret = join(outside.root, "private.txt");
  const board = home.board();
  board.card("t_00000001");
  board.attach("t_00000001", "private.txt", secret);
  board.attach("t_00000001", "linked.txt");
  home.write("kanban/attachments/t_00000001/other", "");
  symlinkSync(secret, join(home.root, "kanban/attachments/t_00000001/linked.txt"));
  board.comment("t_gone", "Stray");
  home.write("kanban/boards/broken/kanban.db", "This is no database, whatever its name says.");

  const report = await bring();

  expect(report.complete).toBe(false);
  expect(report.boards[0].counts).toMatchObject({ attachments: { missing: 2 }, comments: { missing: 1 } });
  expect(report.said).toMatch(/not a database.*private\.txt.*linked\.txt.*1 row in task_comments/s);
  expect((await world.show("t_00000001")).attachments).toEqual([]);
  await refused(bring({ path: outside.root }), "invalid", "no Hermes home");
});

test("profiles are only offered as lanes, and jobs wait for confirmation", async () => {
  const { world, home, bring } = setUp();
  home.write("config.yaml", "timezone: Europe/Berlin\n");
  home.write("profiles/writer/config.yaml", "{}");
  home.write("scripts/disk.sh", "df\n");
  const jobs = [
    {
      id: "b",
      name: "Digest",
      prompt: "Sum\nup",
      schedule: { kind: "cron", expr: "0 9 */2 * 1 0" },
      context_from: ["a"],
    },
    { id: "a", name: "Disk", script: "disk.sh", no_agent: true, schedule: { kind: "interval", minutes: 30 } },
    { id: "c", name: "Past", prompt: "Hello", schedule: { kind: "once", run_at: "2001-01-01T09:00:00.5+01:00" } },
  ];
  home.write("cron/jobs.json", `\uFEFF${JSON.stringify({ jobs }).replace("\\n", "\n")}`);

  const report = await bring();

  expect(await world.owner.call("lanes.list", {})).toEqual([]);
  const offered = await world.owner.call("lanes.discover", {});
  expect(offered.map(({ lane }) => lane.name)).toEqual(["default", "writer"]);
  expect(report.said).toMatch(/"Past".*in the past/);
  const [disk, digest] = report.jobs.map(({ id }) => id ?? "");
  expect(await world.owner.call("jobs.show", { job: digest })).toMatchObject({
    state: "pending",
    prompt: "Sum\nup",
    // Hermes matches either day field, and has the second last.
    schedule: "0 9 1-31/2 * 1 00",
    timezone: "Europe/Berlin",
    lane: "default",
    context_from: [disk],
  });
  expect(readFileSync(world.app.home.path("scripts/hermes/default/disk.sh"), "utf8")).toBe("df\n");
  expect((await bring()).jobs.map(({ state }) => state)).toEqual(["already", "already", "left_out"]);
});
