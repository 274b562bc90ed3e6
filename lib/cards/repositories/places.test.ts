import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { AWAIT_GO, createHosts } from "@/lib/testing/workers/remote";
import { createRepository } from "@/lib/testing/workers/repository";
import { createShop } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

function cloneOf({ git, path }: ReturnType<typeof createRepository>, ...options: string[]) {
  const clone = join(tempFolder(), "clone");
  git("clone", ...options, path, clone);
  return clone;
}

test("a host checks a place before it is stored, and a refusal leaves nothing behind", async () => {
  const { owner, repo, dispatch, app } = await createShop({ "src/a.txt": "a\n" });
  await dispatch();
  const add = (location: string, more = {}) => owner.call("repos.add", { name: "app", location, ...more });
  const [plain, empty] = [tempFolder(), tempFolder()];
  repo.git("init", empty);

  await refused(add(plain), "invalid", `${plain} is not a git repository`);
  await refused(add(join(plain, "gone")), "invalid", "gone is not a git repository");
  await refused(add(empty), "invalid", "has no commit");
  await refused(add(repo.path, { branch: "trunk" }), "invalid", "has no commit on a branch named trunk");
  await refused(add(repo.path, { land: "push" }), "invalid", "has no remote");
  await refused(add(`file://${repo.path}`, { land: "merge" }), "invalid", "a local merge would reach no one");
  await refused(add("https://me:secret@example.test/app.git"), "invalid", "no credentials");
  await refused(add("code/app"), "invalid", "absolute path");
  await refused(add(repo.path, { copy: ["../.env"] }), "invalid", "inside the repository");
  await refused(add(repo.path, { host: "far" }), "not_found", 'no host named "far"');
  expect(readdirSync(app.home.stores)).toEqual([]);
  await refused(add(`file://${plain}`), "invalid", "does not appear to be a git repository");
  expect(await owner.call("repos.list", {})).toEqual([]);

  const link = join(tempFolder(), "link");
  symlinkSync(repo.path, link);
  const request = { name: "app", location: join(link, "src") };
  const added = await owner.call("repos.add", request, { idempotencyKey: "once" });
  expect(added).toMatchObject({ branch: "main", method: "merge", places: [{ location: repo.path, problem: null }] });
  expect(await owner.call("repos.add", request, { idempotencyKey: "once" })).toEqual(added);
  await refused(add(repo.path), "conflict", `app is at ${repo.path} on local already`);

  await refused(owner.call("repos.update", { name: "app", branch: "trunk" }), "invalid", "trunk");
  await refused(owner.call("repos.update", { name: "app", land: "push" }), "invalid", "has no remote");
  expect(await owner.call("repos.show", { name: "app" })).toEqual(added);
});

test("work lands in a bare repository, and through a URL, which no refused move disturbs", async () => {
  const { owner, repo, dispatch, work, land } = await createShop();
  await dispatch();
  const bare = cloneOf(repo, "--bare");
  await owner.call("repos.add", { name: "bare", location: bare, gates: ["test -f README.md"] });
  const byUrl = await owner.call("repos.add", { name: "url", location: `file://${bare}` });
  expect(byUrl).toMatchObject({ branch: "main", method: "push" });
  const stranger = `file://${createRepository({ other: "project\n" }).path}`;
  await refused(owner.call("repos.update", { name: "url", location: stranger }), "invalid", "another project");

  for (const name of ["bare", "url"]) {
    const { id, task } = await work(`touch ${name}.txt`, { repo: name, workspace_path: null });
    expect(task.gates).toHaveLength(name === "bare" ? 1 : 0);
    await land(id);
  }
  expect(repo.git("-C", bare, "ls-tree", "--name-only", "main")).toBe("README.md\nbare.txt\nurl.txt");
});

test("a repository that moved is followed, and so is one that was made anew at its home", async () => {
  const { owner, repo, dispatch, work, land, show } = await createShop();
  await dispatch();
  const [first, second] = [cloneOf(repo), join(tempFolder(), "moved")];
  await owner.call("repos.add", { name: "app", location: first });
  const { id } = await work("touch made.txt", { repo: "app", workspace_path: null });

  renameSync(first, second);
  await refused(owner.call("repos.update", { name: "app", location: first }), "invalid", "not a git repository");
  expect((await owner.call("repos.show", { name: "app" })).places[0]?.problem).toContain("not a git repository");
  const moved = await owner.call("repos.update", { name: "app", location: second });
  expect(moved.places).toMatchObject([{ location: second, problem: null }]);
  await land(id);
  expect((await show(id)).task).toMatchObject({ landing: "landed", repository: second });
  expect(readdirSync(second)).toContain("made.txt");

  rmSync(second, { recursive: true });
  renameSync(createRepository({ anew: "yes\n" }).path, second);
  await owner.call("repos.update", { name: "app", location: second });
  await land((await work("test -f anew; touch more.txt", { repo: "app", workspace_path: null })).id);
  expect(readdirSync(second).sort()).toEqual([".git", "anew", "more.txt"]);
});

test("naming a repository that Muster had met keeps its cards, and takes the name from one that only had the folder's", async () => {
  const hosts = await createHosts();
  const { owner, repo, start, work, settled, land, show } = await createShop(undefined, hosts);
  const other = join(tempFolder(), "app");
  mkdirSync(other);
  renameSync(createRepository({ other: "project\n" }).path, other);
  const bystander = await work("touch b.txt", { workspace_path: other });
  const reviewed = await work("touch reviewed.txt");
  const running = await start(`${AWAIT_GO}; touch running.txt`);
  await hosts.atWork();
  expect(bystander.task.repo).toBe("app");

  await owner.call("repos.add", { name: "app", location: repo.path, gates: ['touch "$HOME/gated"'] });
  expect(await owner.call("repos.list", {})).toMatchObject([
    { name: "app", named: true, branch: "main" },
    { name: "app-2", named: false, places: [{ location: other }] },
  ]);
  hosts.go();
  await settled(running);
  for (const id of [reviewed.id, running, bystander.id]) await land(id);
  expect(repo.files()).toEqual(["README.md", "reviewed.txt", "running.txt"]);
  expect(readdirSync(other)).toContain("b.txt");
  expect([(await show(running)).task.repo, (await show(bystander.id)).task.repo]).toEqual(["app", "app-2"]);
  expect(readdirSync(hosts.shared)).toContain("gated");
});

test("a second host has a place, becomes the home, and cannot be removed until the home has moved on", async () => {
  const hosts = await createHosts();
  const { owner, repo, work, land } = await createShop(undefined, hosts);
  const far = await hosts.addHost("far");
  const runner = far.start();
  await far.eventually(async () => (await owner.call("hosts.list", {})).at(-1)?.state === "up");
  const clone = cloneOf(repo);
  const place = { name: "app", host: "far", location: clone };

  // A path names the repository first, and its place on the other host stays when an admin names it.
  await far.lane("remote", "touch far.txt", { finish_on_exit: true });
  await work("touch near.txt");
  await far.eventually(async () => (await owner.call("lanes.list", {})).some(({ name }) => name === "remote"));
  const { id } = await hosts.card({ assignee: "remote", workspace_kind: "worktree", workspace_path: clone });
  await far.eventually(async () => (await hosts.status(id)) === "review");
  const named = await owner.call("repos.add", { name: "app", location: repo.path });
  expect(named.places.map(({ host }) => host)).toEqual(["local", "far"]);

  await refused(owner.call("repos.removePlace", { name: "app", host: "local" }), "conflict", "is the home");
  await owner.call("repos.removePlace", { name: "app", host: "far" });
  await refused(owner.call("repos.update", { name: "app", home: "far" }), "conflict", "has no place on far");
  const stranger = createRepository({ other: "project\n" }).path;
  await refused(owner.call("repos.add", { ...place, location: stranger }), "invalid", "another project");
  await refused(owner.call("repos.add", { ...place, setup: "make" }), "conflict", "with other settings");
  await owner.call("repos.add", { ...place, branch: "main" });
  expect(await owner.call("repos.update", { name: "app", home: "far" })).toMatchObject({ home: "far" });
  await land(id);
  expect(readdirSync(clone)).toContain("far.txt");
  expect(repo.files()).toEqual(["README.md"]);

  await runner.stop();
  const { warnings } = await owner.call("hosts.revoke", { name: "far" });
  expect(warnings).toEqual([expect.stringContaining("far is the home of the repository app")]);
  await hosts.lose("far");
  await owner.call("repos.update", { name: "app", setup: "true" });
  await refused(owner.call("hosts.remove", { name: "far" }), "conflict", "muster repos set app --home");
  await owner.call("repos.update", { name: "app", home: "local" });
  expect((await owner.call("hosts.remove", { name: "far" })).warnings).toEqual([
    "The repository app no longer has a place on far.",
  ]);
  expect((await owner.call("repos.show", { name: "app" })).places).toMatchObject([{ host: "local" }]);
});

test("an absent host looks at its places once it is back, and is not made the home meanwhile", async () => {
  const hosts = await createHosts();
  const { owner } = hosts;
  const [repo, far] = [createRepository(), await hosts.addHost("far")];
  await hosts.lose("far");
  await owner.call("repos.add", { name: "app", location: repo.path });
  const stranger = createRepository({ other: "project\n" }).path;
  const added = await owner.call("repos.add", { name: "app", host: "far", location: stranger });
  expect(added.places[1]).toEqual({ host: "far", location: stranger, problem: null, checked_at: null });
  await owner.call("repos.add", { name: "fine", host: "far", location: stranger });
  await owner.call("repos.add", { name: "gone", host: "far", location: join(stranger, "..", "nothing") });
  await refused(owner.call("repos.update", { name: "app", home: "far" }), "conflict", "far did not answer");

  far.start();
  const all = await far.eventually(async () => {
    const found = await owner.call("repos.list", {});
    return found.every(({ places }) => places.every(({ checked_at }) => checked_at)) && found;
  });
  expect(all).toMatchObject([
    { places: [{ problem: null }, { problem: expect.stringContaining("another project") }] },
    { branch: "main", places: [{ problem: null }] },
    { places: [{ problem: expect.stringContaining("not a git repository") }] },
  ]);
  await refused(owner.call("repos.update", { name: "app", home: "far" }), "invalid", "another project");
});
