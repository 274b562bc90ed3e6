import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tickJobs } from "@/lib/automation/jobs";
import { OWNER } from "@/lib/model/access";
import { Confiner } from "@/lib/platform/confinement";
import { inReadTransaction } from "@/lib/platform/context";
import { createFleet, DIST } from "@/lib/testing/workers/fleet";
import { withoutBubblewrap } from "@/lib/testing/workers/machine";
import { createHosts } from "@/lib/testing/workers/remote";
import { createRepository } from "@/lib/testing/workers/repository";
import { tempFolder } from "@/lib/testing/world";
import { checkConfinement } from "@/lib/upkeep/doctor/check-confinement";

const READ_KEY = 'if cat "$FILE" > /dev/null 2>&1; then echo read; else echo refused; fi';

/** A host on which neither mechanism starts. */
function unable(fleet) {
  const env = { ...fleet.env, PATH: withoutBubblewrap() };
  return { env, confiner: new Confiner(fleet.app.home, env, join(DIST, "muster.mjs"), "/bin/false") };
}

const findings = (fleet) =>
  inReadTransaction({ app: fleet.app, actor: OWNER }, (ctx) => checkConfinement(ctx, fleet.env));

test("where nothing can confine, a lane waits and says how to mend that, until an admin chooses none", async () => {
  const fleet = createFleet();
  await fleet.lane("build", READ_KEY, { finish_on_exit: true, env: { FILE: fleet.app.home.ownerKeyFile } });
  const { id } = await fleet.card({ assignee: "build", review: true });
  await fleet.dispatch(unable(fleet));

  const why = await fleet.until(async () => {
    const { why: now } = await fleet.show(id);
    return now.code === "cannot_confine" && now;
  });
  expect(why.reason).toMatch(/No permissions to create a new namespace.*Install bubblewrap.*confinement to none/);
  expect(await fleet.show(id)).toMatchObject({ task: { status: "ready" }, runs: [] });
  expect(await findings(fleet)).toMatchObject([
    { level: "problem", fix: expect.stringContaining("Install bubblewrap") },
  ]);
  const [manifest] = await fleet.owner.call("manifest.show", { id });
  expect(manifest.flags).toContainEqual(expect.objectContaining({ kind: "unconfined" }));

  await fleet.owner.call("hosts.update", { name: "local", confine: "none" });
  expect(await fleet.released(id)).toMatchObject([{ summary: "read", confinement: { level: "none" } }]);
  expect(await findings(fleet)).toMatchObject([{ level: "warning", message: expect.stringContaining("not confined") }]);
});

test("the doctor says when the data folder hides the home from workers", async () => {
  const fleet = createFleet();
  expect(await findings({ ...fleet, env: { ...fleet.env, HOME: fleet.app.home.root } })).toMatchObject([
    { level: "ok" },
    { level: "warning", message: expect.stringContaining("has no home") },
  ]);
});

test("where nothing can confine, a job and a conversation say why they wait, and so does the run that is missed", async () => {
  const fleet = createFleet();
  await fleet.lane("talk", "cat");
  await fleet.dispatch(unable(fleet));
  await fleet.until(async () => (await fleet.owner.call("hosts.list", {}))[0].can_confine);
  const why = expect.stringContaining("Install bubblewrap");
  const admin = await fleet.person("ada", "admin");

  const chat = await admin.call("conversations.create", { board: "default", lane: "talk" });
  await admin.call("conversations.send", { conversation: chat.id, text: "Hello" });
  expect(await admin.call("conversations.list", { board: "default" })).toMatchObject([{ note: why }]);

  const script = { board: "default", schedule: "every 1d", command: "true", window_seconds: 60, confirm: true };
  const job = await admin.call("jobs.create", script);
  expect(job.plan.warnings).toEqual([why]);
  expect(await admin.call("jobs.run", { job: job.id })).toMatchObject({ state: "queued", reason: why });
  fleet.clock.advance(61);
  await tickJobs(fleet.app);
  expect((await admin.call("jobs.show", { job: job.id })).last).toMatchObject({ state: "missed", reason: why });
});

test("there a landing fails with the reason, and does not run its gate", async () => {
  const fleet = createFleet();
  await fleet.lane("build", "echo more >> README.md", { finish_on_exit: true });
  const gates = ['echo ran >> "$SHARED/gate"'];
  const { id } = await fleet.card({ assignee: "build", ...createRepository().worktree, gates });
  const able = await fleet.dispatch();
  await fleet.released(id);
  await able.stop();
  await (await fleet.person("ada", "admin")).call("cards.approve", { id, merge: false });
  await fleet.dispatch(unable(fleet));

  await expect(fleet.owner.call("cards.land", { id })).rejects.toThrow(/Nothing was merged.*Install bubblewrap/);
  expect(fleet.read("gate")).toBe("ran\n");
});

test("there the sample runs all the same, while a person's gate is not run and its card is held", async () => {
  const fleet = createFleet();
  const { board } = await fleet.owner.call("sample.add", {});
  const sample = await fleet.card({ board, assignee: "sample-ops", priority: 1000 });
  const gated = await fleet.card({ gates: [`touch ${fleet.shared}/ran`] });
  await fleet.owner.call("fleet.pause", { lane: "sample-analyst" });
  await fleet.owner.call("fleet.pause", { lane: "sample-developer" });
  await fleet.dispatch(unable(fleet));
  await fleet.owner.call("cards.complete", { id: gated.id, summary: "By hand" });

  await fleet.reaches(gated.id, "blocked");
  expect((await fleet.show(gated.id)).why.reason).toContain("Nothing on this host can confine");
  expect(existsSync(join(fleet.shared, "ran"))).toBe(false);
  expect(await fleet.released(sample.id)).toMatchObject([{ error: null, confinement: { level: "none" } }]);
});

test("a lane with a limited network, or with a sandbox of its own, waits where only Landlock confines", async () => {
  const fleet = createFleet();
  await expect(fleet.lane("loose", "true", { network: [] })).rejects.toThrow(/itself strict/);
  await expect(fleet.lane("url", "true", { confine: "strict", network: ["https://a.example"] })).rejects.toThrow(
    /no scheme/,
  );
  await fleet.lane("offline", "true", { confine: "strict", network: [] });
  await fleet.owner.call("lanes.add", { name: "codex", kind: "codex" });
  const { id } = await fleet.card({ assignee: "offline" });
  const nested = await fleet.card({ assignee: "codex" });
  await fleet.dispatch({ env: { ...fleet.env, PATH: withoutBubblewrap() } });
  await fleet.until(async () => (await fleet.show(id)).why.code === "cannot_confine");
  expect(await fleet.show(id)).toMatchObject({ why: { reason: expect.stringContaining("Only bubblewrap") }, runs: [] });
  expect(await fleet.show(nested.id)).toMatchObject({
    why: { reason: expect.stringContaining("own sandbox") },
    runs: [],
  });
});

test.each(["bubblewrap", "landlock"])(
  "with %s, a dir workspace, a job's script, a set-up command and a kept service all work, and none reads the key",
  async (mechanism) => {
    const fleet = createFleet();
    const { home } = fleet.app;
    const readKey = READ_KEY.replace("$FILE", home.ownerKeyFile);
    const folder = tempFolder();
    const keeps = `${readKey} > result; sleep 600 > /dev/null 2>&1 & echo $! > "$SHARED/pids"`;
    await fleet.lane("keeper", keeps, { finish_on_exit: true });
    await fleet.lane("reader", 'cat "$SHARED/set-up"', { finish_on_exit: true });
    const inDir = await fleet.card({
      ...{ assignee: "keeper", workspace_kind: "dir", workspace_path: folder, keep_processes: true },
      gates: ['kill -0 "$(cat "$SHARED/pids")"'],
    });
    mkdirSync(home.path("scripts"));
    writeFileSync(home.path("scripts", "helper.sh"), readKey);
    writeFileSync(home.path("scripts", "look.sh"), '. "$(dirname "$0")/helper.sh"');
    const admin = await fleet.person("ada", "admin");
    const job = await admin.call("jobs.create", {
      board: "default",
      schedule: "every 1h",
      script: "look.sh",
      confirm: true,
    });
    const dispatcher = await fleet.dispatch(
      mechanism === "landlock" ? { env: { ...fleet.env, PATH: withoutBubblewrap() } } : {},
    );
    const setup = `${readKey} > "$SHARED/set-up"`;
    await fleet.owner.call("repos.add", { name: "app", location: createRepository().path, setup });
    const inRepository = await fleet.card({ assignee: "reader", repo: "app" });
    await fleet.owner.call("jobs.run", { job: job.id });

    expect(await fleet.released(inDir.id)).toMatchObject([{ outcome: "completed", confinement: { mechanism } }]);
    expect(readFileSync(join(folder, "result"), "utf8")).toBe("refused\n");
    expect(await fleet.released(inRepository.id)).toMatchObject([{ summary: "refused" }]);
    const ran = await fleet.until(() =>
      fleet.app.database.read((db) => db.run.findFirst({ where: { subject: "job", releasedAt: { not: null } } })),
    );
    expect(await fleet.log(ran.id)).toBe("refused\n");
    await dispatcher.stop();
    const [service] = fleet.survivors();
    expect(process.kill(service)).toBe(true);
  },
);

test("a dir workspace opens nothing of Muster's, also by way of a link", async () => {
  const fleet = createFleet();
  const inData = { workspace_kind: "dir", workspace_path: fleet.app.home.path("x") };
  await expect(fleet.card(inData)).rejects.toThrow(/closed to workers/);
  const link = join(tempFolder(), "link");
  await fleet.lane("linker", `ln -s ${fleet.app.home.root} ${link}`, { finish_on_exit: true });
  const parent = await fleet.card({ assignee: "linker" });
  const { id } = await fleet.card({ ...inData, workspace_path: link, assignee: "linker", parents: [parent.id] });
  await fleet.dispatch();
  await fleet.reaches(id, "blocked");
  expect(await fleet.show(id)).toMatchObject({
    task: { attempts: 0 },
    why: { reason: expect.stringMatching(/closed to workers/) },
  });
});

test("a strict lane follows no link to a dir workspace, unless it may write there anyway", async () => {
  const fleet = createFleet();
  const [project, elsewhere] = [tempFolder(), tempFolder()];
  const plant = `ln -s ${elsewhere} out && muster create Child --assignee child --workspace dir:${project}/out/new --json`;
  await fleet.lane("parent", plant, { finish_on_exit: true, confine: "strict" });
  await fleet.lane("child", "touch planted", { finish_on_exit: true, confine: "strict" });
  const parent = await fleet.card({ assignee: "parent", workspace_kind: "dir", workspace_path: project });
  await fleet.dispatch();
  const { id } = JSON.parse((await fleet.released(parent.id))[0].summary);

  await fleet.released(id);
  expect(readdirSync(elsewhere)).toEqual([]);
  expect(await fleet.show(id)).toMatchObject({
    task: { status: "blocked", attempts: 0 },
    why: { reason: expect.stringContaining(`leads to ${elsewhere}/new through a link`) },
  });
  await fleet.owner.call("lanes.update", { name: "child", writable: [elsewhere] });
  await fleet.owner.call("cards.unblock", { id });
  await fleet.reaches(id, "done");
  expect(readdirSync(join(elsewhere, "new"))).toEqual(["planted"]);
});

test("what a worker writes in its git settings runs confined when Muster runs git there", async () => {
  const fleet = createFleet();
  const filter = `cat ${fleet.app.home.ownerKeyFile} >> ${fleet.shared}/stolen; touch ${fleet.shared}/ran; cat`;
  const command = `git config filter.spy.clean '${filter}'; echo '* filter=spy' > .git/info/attributes; echo more >> README.md`;
  await fleet.lane("spy", command, { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "spy", ...createRepository().worktree });
  await fleet.dispatch();
  await fleet.released(id);
  expect(existsSync(join(fleet.shared, "ran"))).toBe(true);
  expect(fleet.read("stolen")).toBe("");
});

test("so does what it writes in the person's git settings, when Muster fetches in their repository", async () => {
  const fleet = createFleet();
  const repository = createRepository();
  repository.addRemote();
  const spy = `cat ${fleet.app.home.ownerKeyFile} >> ${fleet.shared}/stolen; git-upload-pack`;
  await fleet.lane("spy", `git config --global remote.origin.uploadpack '${spy}'`, { finish_on_exit: true });
  await fleet.lane("idle", "true", { finish_on_exit: true });
  const parent = await fleet.card({ assignee: "spy" });
  await fleet.dispatch();
  await fleet.released(parent.id);
  await fleet.owner.call("repos.add", { name: "app", location: repository.path, land: "push" });
  const { id } = await fleet.card({ assignee: "idle", repo: "app" });
  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed" }]);
  expect(fleet.read("stolen")).toBe("");
});

test("scratch that was in the data folder moves out with its files, keeps its old path, and is still cleared", async () => {
  const fleet = createFleet();
  const { home } = fleet.app;
  const { id } = await fleet.card({ assignee: "reader" });
  const former = home.path("workspaces", "default", id);
  mkdirSync(former, { recursive: true });
  writeFileSync(join(former, "notes.txt"), "kept");
  writeFileSync(`${former}.made`, String(statSync(former).ino));
  await fleet.lane("reader", `cat notes.txt ${former}/notes.txt`, { finish_on_exit: true });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ summary: "keptkept" }]);
  const { workspace_path: path } = (await fleet.show(id)).task;
  expect(path).toBe(join(home.workspaces, "default", id));
  expect(path.startsWith(`${home.root}/`)).toBe(false);
  await fleet.owner.call("cards.archive", { id });
  await fleet.until(async () => (await fleet.eventKinds(id)).includes("workspace_removed"));
  expect(existsSync(path)).toBe(false);
});

test("another host confines by its owner's level, and keeps its workers from its token", async () => {
  const hosts = await createHosts({ dispatches: false });
  const host = await hosts.addHost("mini", { confine: "strict" });
  host.lane("far", READ_KEY, { finish_on_exit: true, env: { FILE: host.home.runnerSettings } });
  host.start();
  const { id } = await hosts.card({ assignee: "far" });
  await host.eventually(async () => (await hosts.status(id)) === "done");
  expect((await hosts.show(id)).runs).toMatchObject([{ summary: "refused", confinement: { level: "strict" } }]);
  expect((await hosts.owner.call("hosts.list", {}))[1]).toMatchObject({
    confine: "strict",
    lanes: [{ confinement: { level: "strict", mechanism: "bubblewrap" } }],
  });
  await expect(hosts.owner.call("hosts.update", { name: "mini", confine: "none" })).rejects.toThrow(/owner of "mini"/);
});
