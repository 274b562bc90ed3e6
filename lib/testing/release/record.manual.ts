// Pins the checkout as a release: see "Pin a release" in CONTRIBUTING.md.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { siteOf, takeBackup } from "@/lib/api/operations";
import { VERSION } from "@/lib/model/version";
import { Home } from "@/lib/platform/system/home";
import { changeSettings } from "@/lib/runner/remote/settings";
import { makeShared, makeThings, PASSWORD } from "@/lib/testing/http/things";
import { createFleet } from "@/lib/testing/workers/fleet";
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

/** A data folder whose real workers have left one card in review and one running, both on a real repository. */
async function recordWork() {
  const fleet = createFleet({ MUSTER_HOME: join(RECORDED_AT, "working") });
  const shop = join(RECORDED_AT, "shop");
  cpSync(createRepository().path, shop, { recursive: true, filter: (path) => !path.endsWith(".sample") });
  const worktree = { workspace_kind: "worktree", workspace_path: shop, review: true };
  const lane = (name, command) => fleet.owner.call("lanes.add", { name, command, finish_on_exit: true });
  await lane("writer", "echo prices > prices.txt; echo Wrote the prices");
  await lane("counter", "echo north,12 > count.csv; muster complete --summary Counted --artifact count.csv");
  await lane(
    "slow",
    `if [ -e half.txt ]; then echo rest > rest.txt; exit; fi
     echo first > first.txt; git add .; git -c user.name=W -c user.email=w@example.com commit -qm First
     echo half > half.txt; muster heartbeat --note halfway; sleep 600`,
  );
  const inReview = await fleet.card({ assignee: "writer", ...worktree, gates: ["test -s prices.txt"] });
  const child = await fleet.card({ assignee: "writer", parents: [inReview.id] });
  const scratch = await fleet.card({ assignee: "counter" });
  const running = await fleet.card({ assignee: "slow", ...worktree });
  const reviewer = await fleet.person("reviewer", "reviewer");
  await fleet.dispatch();
  await Promise.all([fleet.released(inReview.id), fleet.released(scratch.id), fleet.noted(running.id, "halfway")]);
  return { inReview: inReview.id, child: child.id, scratch: scratch.id, running: running.id, token: reviewer.token };
}
