// Pins the checkout as a release: see "Pin a release" in CONTRIBUTING.md.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { siteOf, takeBackup } from "@/lib/api/operations";
import { VERSION } from "@/lib/model/version";
import { Home } from "@/lib/platform/system/home";
import { changeSettings, readSettings } from "@/lib/runner/remote/settings";
import { makeShared, makeThings, PASSWORD } from "@/lib/testing/http/things";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createHosts } from "@/lib/testing/workers/remote";
import { createRepository } from "@/lib/testing/workers/repository";
import { inRoot } from "@/scripts/lib/project.mjs";
import { createWorld, tempFolder } from "../world";
import { keysPrinted } from "./commands";
import { inRelease, RECORDED_AT, RELEASES, unpack } from "./installs";
import { currentSurface, migrationHashes } from "./surface";

test(`record release ${VERSION}`, async () => {
  expect(RELEASES, "A release is recorded once. Raise the version in package.json").not.toContain(VERSION);
  mkdirSync(RECORDED_AT);
  onTestFinished(() => rmSync(RECORDED_AT, { recursive: true, force: true }));
  const copy = tempFolder();
  const facts = { ...(await recordEverything()), working: await recordWork() };
  writeFileSync(join(RECORDED_AT, "facts.json"), JSON.stringify(facts));
  // The databases are still open and a worker still runs, so the copy is what a kill would leave.
  cpSync(RECORDED_AT, copy, { recursive: true, verbatimSymlinks: true });
  rmSync(join(copy, "working", "bin"), { recursive: true });

  mkdirSync(inRelease(VERSION, "."));
  execFileSync("tar", ["-czf", inRelease(VERSION, "installs.tar.gz"), "-C", copy, "."]);
  cpSync(inRoot("examples/plugins/muster-plugin.d.ts"), inRelease(VERSION, "plugin.d.ts"));
  const { offers, demands } = currentSurface();
  const lists = { offers, demands, migrations: migrationHashes(), json: await keysPrinted(unpack(VERSION)) };
  for (const [name, lines] of Object.entries(lists)) {
    writeFileSync(inRelease(VERSION, `${name}.txt`), `${lines.join("\n")}\n`);
  }
});

/** A data folder with one of everything, a backup of it, a board's archive, and another host's settings. */
async function recordEverything() {
  const world = createWorld({ MUSTER_HOME: join(RECORDED_AT, "everything") });
  const shared = await makeShared(world);
  const made = await makeThings(world, shared, "ops", "acme");
  const second = (await world.card({ board: "ops", title: "Quinces 🍐\u00a0été", body: "One\r\ntwo" })).id;
  await world.owner.call("cards.requestReview", { id: second, summary: "Counted", metadata: { count: [1, 2] } });
  const plain = Object.entries(made).filter(([, value]) => typeof value !== "object");
  const things = { ...Object.fromEntries(plain), second, asking: made.worker.id, lowRisk: made.lowRisk.id };
  things.patch = made.patch.id;

  const { board, job, conversation } = made;
  const questions = [
    ...(await world.owner.call("cards.list", { board })).map(({ id }) => ["cards.show", { id }]),
    ["conversations.messages", { conversation }],
    ["jobs.firings", { job }],
    ...["boards.show", "jobs.list", "forms.list", "patches.list", "proposals.list"].map((name) => [name, { board }]),
    ...["lanes.list", "gates.list", "models.list", "targets.list", "users.list"].map((name) => [name, {}]),
  ];
  const answers = [];
  for (const [name, input] of questions) answers.push({ name, input, answer: await world.owner.call(name, input) });

  const archive: Uint8Array[] = [];
  for await (const chunk of (await world.owner.download("boards.export", { board })).content) archive.push(chunk);
  writeFileSync(join(RECORDED_AT, "board.tar.gz"), Buffer.concat(archive));
  await takeBackup(siteOf(world.env, world.clock), { kind: "manual" });
  const runnerSettings = changeSettings(new Home(join(RECORDED_AT, "host")), {
    server: { url: "http://127.0.0.1:4180", host: "far", token: shared.host.token },
    labels: ["gpu"],
    gates: ["tests"],
    lanes: {
      build: { kind: "command", description: "Builds", slots: 2, config: { command: "make", env: { A: "b" } } },
    },
  });
  return { things, answers, runnerSettings, adminToken: shared.people.admin.token, password: PASSWORD };
}

/** A data folder whose real workers have left cards of a real repository in every state, one of them on another host. */
async function recordWork() {
  const fleet = await createHosts({ fleet: createFleet({ MUSTER_HOME: join(RECORDED_AT, "working") }) });
  const [shop, clone] = [join(RECORDED_AT, "shop"), join(RECORDED_AT, "lab-shop")];
  const { path } = createRepository({ "README.md": "Hello\n", ".gitignore": "*.local\n" });
  for (const copy of [shop, clone])
    cpSync(path, copy, { recursive: true, filter: (file) => !file.endsWith(".sample") });
  const worktree = { workspace_kind: "worktree", workspace_path: shop, review: true };
  const reviewer = await fleet.person("reviewer", "reviewer");
  const lane = (name, command) => fleet.owner.call("lanes.add", { name, command, finish_on_exit: true });
  const handedOff = async (name, more = {}) => {
    await lane(name, `echo ${name} > ${name}.txt; echo Wrote it`);
    const { id } = await fleet.card({ assignee: name, ...worktree, gates: [`test -s ${name}.txt`], ...more });
    await fleet.released(id);
    return id;
  };
  const approved = async (name, merge) =>
    (await reviewer.call("cards.approve", { id: await handedOff(name), merge })).id;

  const [merged, unmerged] = [await approved("merged", true), await approved("unmerged", false)];
  const parent = await approved("parent", false);
  const [heir, inReview] = [await handedOff("heir", { parents: [parent] }), await handedOff("prices")];
  const child = await fleet.card({ assignee: "prices", parents: [inReview] });
  await lane("counter", "echo north,12 > count.csv; muster complete --summary Counted --artifact count.csv");
  const scratch = await fleet.card({ assignee: "counter" });
  await fleet.released(scratch.id);

  const lab = await fleet.addHost("lab");
  lab.lane("far", "echo far > far.txt; echo Wrote it", { finish_on_exit: true });
  lab.start();
  const far = await fleet.card({ assignee: "far", ...worktree, workspace_path: clone });
  await fleet.released(far.id);

  await lane(
    "slow",
    `if [ -e half.txt ]; then cp notes.local rest.txt; exit; fi
     echo first > first.txt; git add .; git -c user.name=W -c user.email=w@example.com commit -qm First
     echo More >> README.md; echo half > half.txt; echo ignored > notes.local
     muster heartbeat --note halfway; sleep 600`,
  );
  const running = await fleet.card({ assignee: "slow", ...worktree });
  await fleet.noted(running.id, "halfway");
  const cards = { child: child.id, scratch: scratch.id, running: running.id, far: far.id };
  return { merged, unmerged, parent, heir, inReview, ...cards, token: reviewer.token, lab: readSettings(lab.home) };
}
