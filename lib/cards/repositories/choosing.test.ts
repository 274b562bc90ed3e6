import { join } from "node:path";
import { expect, test } from "vitest";
import { OWNER } from "@/lib/model/access";
import { inWriteTransaction } from "@/lib/platform/context";
import { createCli } from "@/lib/testing/cli";
import { scriptedHost } from "@/lib/testing/hosts";
import { refused } from "@/lib/testing/refusals";
import { meetRepository } from "./store";

const board = "default";

/** No runner is up, so each place is stored unchecked. */
async function withRepositories() {
  const cli = await createCli();
  await cli.json(["repos", "add", "app", "/code/app", "--gate", "npm test", "--setup", "npm ci", "--copy", ".env"]);
  await cli.json(["repos", "add", "site", "/code/site", "--gate", "make check"]);
  const meet = (host: string, location: string) =>
    inWriteTransaction({ app: cli.app, actor: OWNER }, (ctx) => meetRepository(ctx, host, location));
  const repoOf = async (id: string) => (await cli.show(id)).task.repo;
  return { ...cli, meet, repoOf };
}

test("the CLI resolves a path on this machine only, and clears settings with none", async () => {
  const { json, muster, folder } = await withRepositories();
  expect((await json(["repos", "add", "here", "."])).places).toMatchObject([{ location: folder }]);
  const moved = await json(["repos", "set", "here", "--location", "~/x"], { env: { HOME: folder } });
  expect(moved.places).toMatchObject([{ host: "local", location: join(folder, "x") }]);
  expect(await json(["repos", "add", "scp", "git@localhost:me/app.git"])).toMatchObject({ method: "push" });
  expect(await muster(["repos", "add", "app", "app", "--host", "far"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs an absolute path"),
  });
  expect((await muster(["repos", "show", "app"])).stdout).toMatch(/set-up: +npm ci.*not looked at it yet.*npm test/s);
  const cleared = await json(["repos", "set", "app", "--setup", "none", "--copy", "none", "--gate", "none"]);
  expect(cleared).toMatchObject({ setup: null, copy: [], gates: [] });
});

test("a board's repository goes to each card that asks for no other workspace", async () => {
  const { json, muster, owner, person, card, meet, repoOf } = await withRepositories();
  await meet("local", "/code/met");
  expect((await muster(["boards", "set", "--repo", "met"])).stderr).toContain("No admin has added");
  await json(["boards", "set", "--repo", "app"]);

  expect(await json(["create", "A"])).toMatchObject({ repo: "app", gates: [{ command: "npm test" }] });
  expect(await json(["create", "B", "--repo", "site"])).toMatchObject({ repo: "site", repository: "/code/site" });
  for (const flags of [["--repo", "none"], ["--workspace", "scratch"], ["--reference"]])
    expect(await json(["create", "C", ...flags])).toMatchObject({ workspace_kind: "scratch", gates: [] });
  expect(await json(["create", "D", "--workspace", "worktree:/elsewhere"])).toMatchObject({ repo: null });
  await refused(card({ repo: "site", workspace_kind: "scratch" }), "invalid", "choose one");
  const member = await person("mia", "member");
  expect((await card({ repo: "site" }, member)).repo).toBe("site");
  await refused(card({ repo: "met" }, member), "forbidden");
  expect(await repoOf((await owner.call("inbound.send", { message_id: "m", board, text: "Fix it" })).id)).toBe("app");

  expect(await json(["boards", "set", "--repo", "none"])).toMatchObject({ default_repo: null });
  expect(await json(["boards", "create", "web", "--repo", "site"])).toMatchObject({ default_repo: "site" });
});

test("a graph and a swarm name one repository for their cards", async () => {
  const { json, repoOf } = await withRepositories();
  const stdin = `repo: app
cards:
- title: Takes it
- { title: Its own, repo: site }
- { title: Scratch, workspace_kind: scratch }
- { title: Notes, reference: true }`;
  const repos = (ids: string[]) => Promise.all(ids.map(repoOf));
  const ofGraph = async (...flags: string[]) =>
    repos((await json(["graph", "-", ...flags], { stdin })).cards.map(({ id }: { id: string }) => id));
  expect(await ofGraph()).toEqual(["app", "site", null, null]);
  expect(await ofGraph("--repo", "site")).toEqual(["site", "site", null, null]);

  const swarm = await json(["swarm", "Win", "--worker=a:One", "--verifier=a", "--synthesizer=a", "--repo=app"]);
  const { root_id, worker_ids, verifier_id, synthesizer_id } = swarm;
  expect(await repos([root_id, ...worker_ids, verifier_id, synthesizer_id])).toEqual([null, "app", "app", "app"]);
});

test("a form names a repository, and routing swaps it with its gates until the card has been worked on", async () => {
  const { json, owner, person, claim } = await withRepositories();
  await owner.call("lanes.add", { name: "desk", kind: "manual" });
  await owner.call("gates.add", { name: "lint", command: "lint" });
  await refused(owner.call("forms.add", { name: "bug", board, title: "Bug", repo: "nope" }), "not_found", "nope");
  await json(["forms", "add", "bug", "--repo", "app", "--gate", "lint"]);
  expect(await json(["forms", "set", "bug", "--title", "Bug"])).toMatchObject({ repo: "app" });
  const { id, repo } = await (await person("mia", "member")).call("forms.submit", { name: "bug", what: "It broke" });
  expect(repo).toBe("app");

  expect(await json(["route", id, "desk", "--repo", "site"])).toMatchObject({
    ...{ status: "ready", repo: "site", repository: "/code/site", branch_name: `wt/${id}` },
    gates: [{ name: "lint" }, { command: "make check" }],
  });
  expect(await json(["place", id, "--repo", "none"])).toMatchObject({
    ...{ workspace_kind: "scratch", repo: null, repository: null, branch_name: null },
    gates: [{ name: "lint" }],
  });
  await claim(id);
  await refused(owner.call("cards.place", { id, repo: "app" }), "conflict", "has been worked on");
});

test("a repository is removed only once nothing uses it", async () => {
  const { json, owner, card, repoOf } = await withRepositories();
  await json(["boards", "create", "old", "--repo", "app"]);
  await json(["forms", "add", "bug", "--repo", "app"]);
  const template = { board, schedule: "every 1h", card: { title: "Tidy", repo: "app" } };
  await refused(owner.call("jobs.create", { ...template, workdir: "/code" }), "invalid", "choose one");
  const job = await owner.call("jobs.create", template);
  const { id } = await card({ repo: "app" });
  const remove = () => owner.call("repos.remove", { name: "app" });
  await refused(
    remove(),
    "conflict",
    new RegExp(`the board old, the form bug, the job ${job.id} .* and the card ${id} `),
  );

  await owner.call("cards.archive", { id });
  await owner.call("boards.archive", { board: "old" });
  await json(["forms", "set", "bug", "--repo", "none"]);
  await json(["cron", "edit", job.id, "--repo", "site", "--yes"]);
  await remove();
  expect(await repoOf(id)).toBeNull();
  expect(await owner.call("boards.restore", { board: "old" })).toMatchObject({ default_repo: null });
});

test("a repository that no admin named goes with the host that had its only place", async () => {
  const world = await withRepositories();
  const { owner, meet, app } = world;
  await scriptedHost(world, "far");
  await meet("far", "/code/alone");
  await meet("far", "/code/shared");
  await app.database.write(async (db) => {
    await db.place.create({ data: { repoName: "shared", host: "local", location: "/mine/shared" } });
    await db.host.update({ where: { name: "far" }, data: { revokedAt: app.clock.now(), lostAt: app.clock.now() } });
  });
  expect((await owner.call("hosts.remove", { name: "far" })).warnings).toEqual([
    expect.stringContaining("alone was only on far"),
    "The work of shared now lands in /mine/shared on local.",
  ]);
  expect((await owner.call("repos.list", {})).map(({ name }) => name)).toEqual(["app", "site", "shared"]);
});

test("members learn only the names, and only admins of all boards see what Muster has met", async () => {
  const { owner, person, as, meet } = await withRepositories();
  await meet("local", "/code/secret-plan");
  const seen = await (await person("mia", "member")).call("repos.list", {});
  expect(seen.map(({ name }) => name)).toEqual(["app", "site"]);
  expect(JSON.stringify(seen)).not.toMatch(/\/code|npm|\.env/);

  const bound = as((await owner.call("users.add", { name: "bo", roles: ["admin"], boards: [board] })).token);
  expect(await bound.call("repos.list", {})).toMatchObject([{ name: "app", setup: "npm ci" }, { name: "site" }]);
  await refused(bound.call("repos.show", { name: "secret-plan" }), "not_found");
  await refused(bound.call("cards.create", { board, title: "Peek", repo: "secret-plan" }), "not_found");
  await owner.call("cards.create", { board, title: "Ours now", repo: "secret-plan" });
  expect((await bound.call("cards.create", { board, title: "More", repo: "secret-plan" })).repo).toBe("secret-plan");
  await refused(bound.call("repos.update", { name: "app", setup: "true" }), "forbidden");
});

test("a probe is marked on its card, and never stands in for a gate with the same command", async () => {
  const { json, muster, card, person } = await withRepositories();
  await json(["gates", "add", "health", "--command", "curl health", "--probe"]);
  await json(["gates", "add", "lint", "--command", "lint"]);
  const flags = ["--gate", "health", "--probe", "curl ready", "--probe", "npm test"];
  const made = await json(["create", "Serve", "--repo", "app", ...flags]);
  const kinds = ({ gates }: typeof made) => gates.map(({ command, probe }: typeof made) => [command, probe === true]);
  expect(kinds(made)).toEqual([
    ["curl health", true],
    ["curl ready", true],
    ["npm test", false],
  ]);
  await json(["gates", "set", "health", "--no-probe"]);
  await json(["checks", made.id, "--gate", "curl ready", "--probe", "curl more"]);
  expect((await muster(["checks", made.id])).stdout.match(/.*a probe.*/g)).toEqual([
    expect.stringContaining("curl more"),
  ]);
  await refused(card({ probes: ["lint"] }), "invalid", "no probe");
  await refused(card({ probes: ["curl x"] }, await person("mia", "member")), "forbidden");
});
