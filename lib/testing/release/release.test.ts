import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { repair, restoreBackup, siteOf } from "@/lib/api/operations";
import { Home } from "@/lib/platform/system/home";
import { readSettings } from "@/lib/runner/remote/settings";
import { announcement } from "@/lib/testing/hosts";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createHosts } from "@/lib/testing/workers/remote";
import { inRoot } from "@/scripts/lib/project.mjs";
import { downloadText } from "../staging";
import { createWorld, tempFolder } from "../world";
import { keysPrinted } from "./commands";
import { filesUnder, inRelease, RELEASES, rowsOf, unpack } from "./installs";
import { breaksBetween, currentSurface, migrationHashes } from "./surface";

/** Deliberate breaks: the start of the lines that go, and the heading of the upgrade step in CHANGELOG.md. */
const BREAKS: Record<string, string> = {};

const unplanned = (lines: string[]) => lines.filter((line) => !Object.keys(BREAKS).some((at) => line.startsWith(at)));

test("each deliberate break has its upgrade step in the changelog", () => {
  const changelog = readFileSync(inRoot("CHANGELOG.md"), "utf8");
  const headings = [
    ...RELEASES.map((release) => `## ${release}`),
    ...Object.values(BREAKS).map((step) => `### ${step}`),
  ];
  expect(headings.filter((heading) => !changelog.includes(`\n${heading}\n`))).toEqual([]);
});

test("a result may gain keys beyond its named schema, but lose none", () => {
  const schema = ["schema Gate .name = string", "schema Gate .probe = boolean"];
  const released = { offers: ["remove returns = Gate", ...schema], demands: [] };
  const breaks = (...keys) =>
    breaksBetween(released, { offers: [...schema, ...keys.map((key) => `remove returns ${key}`)], demands: [] });
  expect(breaks(".name = string", ".probe = boolean", ".more = string")).toEqual([]);
  expect(breaks(".name = string", ".more = string")).toEqual(["remove returns = Gate"]);
});

test("a name that has gone is a break, and so is a new demand on an old caller", () => {
  const released = { offers: ["muster list", "muster list --mine"], demands: [] };
  const demands = ["muster list requires --all", "muster land requires argument 1"];
  expect(breaksBetween(released, { offers: ["muster list", "muster land"], demands })).toEqual([
    "muster list --mine",
    "muster list requires --all",
  ]);
});

test("a runner of 0.1, which cannot make checkouts, is told which version to install", async () => {
  const { root, facts } = unpack("0.1.0");
  const runner = createWorld({ MUSTER_HOME: join(root, "everything") }).as(facts.runnerSettings.server.token);
  await expect(runner.call("runner.announce", { ...announcement(), version: "0.1.0" })).rejects.toThrow(
    /This runner is Muster 0\.1\.0, and the server is .* Install Muster/,
  );
});

describe.each(RELEASES)("release %s", (release) => {
  const lines = (name) =>
    readFileSync(inRelease(release, `${name}.txt`), "utf8")
      .trim()
      .split("\n");

  test("its verbs, flags, routes, schemas, tools, pages and variables are all still there", () => {
    const released = { offers: lines("offers"), demands: lines("demands") };
    expect(unplanned(breaksBetween(released, currentSurface()))).toEqual([]);
  });

  test("its command lines still print every key of their JSON", async () => {
    const printed = new Set(await keysPrinted(unpack(release)));
    expect(unplanned(lines("json").filter((line) => !printed.has(line)))).toEqual([]);
  });

  test("a plugin written to its types still fits", () => {
    const types = readFileSync(inRelease(release, "plugin.d.ts"), "utf8");
    const names = [...types.matchAll(/^export (?:interface|type) (\w+)/gm)].map(([, name]) => name);
    const file = join(tempFolder(), "fits.ts");
    const source = [
      `import type * as Old from ${JSON.stringify(inRelease(release, "plugin"))};`,
      `import type * as Now from ${JSON.stringify(inRoot("examples/plugins/muster-plugin"))};`,
      "export const plugin = (old: Old.Plugin): Now.Plugin => old;",
      ...names.map((name) => `export const keysOf${name} = (key: keyof Old.${name}): keyof Now.${name} => key;`),
    ];
    writeFileSync(file, source.join("\n"));
    const tsc = spawnSync(inRoot("node_modules/.bin/tsc"), ["--noEmit", "--strict", file], { cwd: tempFolder() });
    expect(tsc.status, String(tsc.stdout)).toBe(0);
  });

  test("its migrations are as they were", () => {
    expect(migrationHashes()).toEqual(expect.arrayContaining(lines("migrations")));
  });

  test.each(["everything", "working"])("its data folder %s opens with every row and file", async (name) => {
    const home = join(unpack(release).root, name);
    const rows = rowsOf(join(home, "muster.db"));
    const stored = filesUnder(home).filter((file) => !/^(muster\.db|signals|locks)/.test(file));
    const files = stored.map((file) => [file, readFileSync(join(home, file))]);

    const world = createWorld({ MUSTER_HOME: home });

    expect(rowsOf(join(home, "muster.db"))).toMatchObject(rows);
    expect(files.filter(([file, bytes]) => !readFileSync(join(home, file)).equals(bytes))).toEqual([]);
    expect(await repair(siteOf(world.env, world.clock))).toMatchObject({ status: "ok", rules_checked: true });
  });

  test("what it stored reads as it did then, and its people sign in", async () => {
    const { root, facts } = unpack(release);
    const world = createWorld({ MUSTER_HOME: join(root, "everything") });
    for (const { name, input, answer } of facts.answers) {
      // The sentences that say why a card waits are not stored, and may be reworded.
      const { why: _, ...stored } = answer;
      // Nor are a plan's next runs, which that release also gave for a paused job.
      if (name === "jobs.list") for (const job of answer) if (job.state === "paused") job.plan.next_runs = [];
      expect({ ...(await world.owner.call(name, input)) }, name).toMatchObject(stored);
    }
    const { session } = await world.owner.call("sessions.signIn", { name: "author", password: facts.password });
    expect(await downloadText(world.as(session), facts.things.attachment)).toBe("Words of acme");
  });

  test("its backup restores, its archive imports, and its runner.json reads", async () => {
    const { root, facts } = unpack(release);
    const titles = (file) => rowsOf(file).Card.map((card) => card.title);
    const recorded = new Home(join(root, "everything"));
    const site = siteOf({ MUSTER_HOME: join(tempFolder(), "restored") });
    const backup = readdirSync(recorded.backups).find((name) => name.endsWith("-manual"));
    await restoreBackup(site, join(recorded.backups, backup));
    expect(titles(site.home.database)).toEqual(titles(recorded.database));

    const world = createWorld();
    await world.owner.call("boards.import", {}, { upload: [readFileSync(join(root, "board.tar.gz"))] });
    expect(titles(world.app.home.database).sort()).toEqual(titles(recorded.database).sort());

    expect(readSettings(new Home(join(root, "host")))).toMatchObject(facts.runnerSettings);
  });

  test("the work that was under way goes on, and all that had not landed can land, once", async () => {
    const { root, facts } = unpack(release);
    const { merged, unmerged, parent, heir, inReview, child, scratch, running, far, token, lab } = facts.working;
    const git = (folder, ...args) => execFileSync("git", args, { cwd: join(root, folder), encoding: "utf8" }).trim();
    const files = (folder) => git(folder, "ls-tree", "--name-only", "main").replaceAll(".txt", "").split("\n");
    const server = createFleet({ MUSTER_HOME: join(root, "working") });
    const reviewer = server.as(token);
    const landingOf = async (id) => (await server.show(id)).task.landing;
    server.clock.advance(86_400);
    expect(await server.status(running)).toBe("running");
    expect(await Promise.all([merged, unmerged, parent, heir, scratch].map(landingOf))).toEqual([
      ...["landed", "unlanded", "unlanded"],
      ...[null, null],
    ]);
    await expect(reviewer.call("cards.land", { id: merged })).rejects.toThrow("has landed already");
    const fleet = await createHosts({ fleet: server });
    await fleet.reaches(running, "review");

    for (const id of [inReview, running, heir]) {
      const { hash } = (await fleet.show(id)).handoffs.at(-1);
      await reviewer.call("cards.approve", { id, hash, merge: true });
    }
    await reviewer.call("cards.land", { id: unmerged });
    expect(files("shop").join(" ")).toBe(".gitignore README.md first half heir merged parent prices rest unmerged");
    expect([git("shop", "show", "main:README.md"), git("shop", "show", "main:rest.txt")]).toEqual([
      "Hello\nMore",
      "ignored",
    ]);
    expect(git("shop", "status", "--porcelain")).toBe("");
    expect(existsSync(join(root, "shop", ".worktrees", running))).toBe(false);

    expect(await landingOf(parent)).toBe("landed");

    const revert = await reviewer.call("cards.revert", { id: merged });
    await fleet.reaches(revert.id, "review");
    await reviewer.call("cards.approve", { id: revert.id, merge: true });
    expect(files("shop")).not.toContain("merged");

    (await fleet.addHost("lab", lab)).start();
    await reviewer.call("cards.approve", { id: far, merge: true });
    await fleet.reaches(far, "done");
    expect(files("lab-shop")).toContain("far");

    await fleet.reaches(child, "done");
    const { task, handoffs } = await fleet.show(scratch);
    expect(await downloadText(fleet.owner, handoffs[0].artifacts[0].attachment_id)).toBe("north,12\n");
    expect(existsSync(join(task.workspace_path, "count.csv"))).toBe(true);
  });
});
