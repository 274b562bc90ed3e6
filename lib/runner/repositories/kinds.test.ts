import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createShop } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

async function openShop(files?: Record<string, string>) {
  const shop = await createShop(files);
  return { ...shop, ...(await shop.dispatch()) };
}

test("a sparse checkout gives its worker every file, and stays sparse", async () => {
  const { repo, work, land } = await openShop({ "in/a.txt": "a\n", "out/b.txt": "b\n" });
  repo.git("sparse-checkout", "set", "in");
  await land((await work("cat out/b.txt >> in/a.txt; echo more >> out/b.txt")).id);
  expect([repo.read("in/a.txt"), repo.git("show", "main:out/b.txt")]).toEqual(["a\nb\n", "b\nmore"]);
  expect([existsSync(join(repo.path, "out")), repo.git("status", "--porcelain")]).toEqual([false, ""]);
});

test.each([
  ["a bare repository", ["--bare"]],
  ["a shallow clone", ["--depth=1"]],
  ["a partial clone", ["--filter=blob:none"]],
])("work lands in %s", async (_, options) => {
  const { repo, work, land } = await openShop({ "old.txt": "gone soon" });
  repo.commit({ "old.txt": "rewritten" });
  repo.git("config", "uploadpack.allowFilter", "true");
  const clone = tempFolder();
  repo.git("clone", ...options, `file://${repo.path}`, clone);
  await land((await work("cp old.txt new.txt; git log", { workspace_path: clone })).id);
  expect(repo.git("-C", clone, "show", "main:new.txt")).toBe("rewritten");
  expect(repo.files()).toEqual(["old.txt"]);
});

test("a repository is the same by a link, a subfolder and a linked worktree", async () => {
  const { repo, work } = await openShop({ "src/a.txt": "a" });
  const [link, linked] = [join(tempFolder(), "link"), join(tempFolder(), "linked")];
  symlinkSync(repo.path, link);
  repo.git("worktree", "add", linked);
  const names = new Set();
  for (const path of [link, join(repo.path, "src"), linked])
    names.add((await work("test -e src/a.txt", { workspace_path: path })).task.repo);
  expect([...names]).toEqual([expect.any(String)]);
});

test("LFS files are whole for the worker, the gate, the person and the remote", async () => {
  const { repo, owner, work, land } = await openShop();
  repo.git("lfs", "install", "--local");
  repo.commit({ ".gitattributes": "*.png filter=lfs diff=lfs merge=lfs -text\n", "old.png": "old picture" });
  const remote = tempFolder();
  repo.git("init", "--bare", "--initial-branch=main", remote);
  repo.git("remote", "add", "origin", `file://${remote}`);
  repo.git("push", "origin", "main");
  await owner.call("repos.add", { name: "app", location: repo.path, land: "push" });

  await land((await work("sed s/old/new/ old.png > new.png", { gates: ["grep -q 'new picture' new.png"] })).id);

  expect([repo.read("new.png"), repo.git("status", "--porcelain")]).toEqual(["new picture", ""]);
  const [, id] = /sha256:(\w+)/.exec(repo.git("--git-dir", remote, "show", "main:new.png"));
  expect(readFileSync(join(remote, "lfs/objects", id.slice(0, 2), id.slice(2, 4), id), "utf8")).toBe("new picture");
});

test("hand-offs and merges are signed, and the repository's filters and hooks apply to the worker", async () => {
  const { repo, work, land, read } = await openShop({ ".gitattributes": "*.up filter=upper\n" });
  const key = join(tempFolder(), "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  const settings = {
    ...{ "user.name": "Young", "user.email": "young@example.com", "filter.upper.clean": "tr a-z A-Z" },
    ...{ "commit.gpgSign": "true", "gpg.format": "ssh", "user.signingKey": key },
  };
  for (const setting of Object.entries(settings)) repo.git("config", ...setting);
  const hook = join(repo.path, ".git/hooks/pre-commit");
  writeFileSync(hook, '#!/bin/sh\n[ -z "$SHARED" ] || echo ran >> "$SHARED/hook"\n', { mode: 0o755 });
  const { id } = await work("echo quiet > a.up; git add .; git commit -m Own; touch left.txt");
  repo.commit({ "meanwhile.txt": "" });

  await land(id);

  const signed = (commit: string) => repo.git("cat-file", "commit", commit).includes("gpgsig");
  expect(["main", "main^2", "main^2^"].map(signed)).toEqual([true, true, true]);
  expect([repo.git("show", "main:a.up"), read("hook")]).toEqual(["QUIET", "ran\n"]);
  expect(repo.git("log", "-1", "--format=%an %cn")).toBe("rev Young");
});

test("a git that is killed halfway through the person's files leaves them as they were, and the next landing works", async () => {
  const { repo, work, land, shared, status } = await openShop({
    ".gitattributes": "z.txt filter=slow\n",
    "a.txt": "old",
  });
  const { id } = await work("echo new | tee a.txt b.txt z.txt");
  const filter = join(shared, "filter");
  writeFileSync(filter, `#!/bin/sh\n[ ! -e ${shared}/armed -o "$PWD" != ${repo.path} ] || kill -9 0\ncat\n`);
  chmodSync(filter, 0o755);
  repo.git("config", "filter.slow.smudge", filter);
  writeFileSync(join(shared, "armed"), "");
  const before = repo.own();

  await expect(land(id)).rejects.toThrow(/Nothing was approved or merged/);
  expect([repo.own(), await status(id)]).toEqual([before, "review"]);

  repo.git("config", "--unset", "filter.slow.smudge");
  await land(id);
  expect([repo.read("z.txt"), repo.git("status", "--porcelain")]).toEqual(["new\n", ""]);
});

test("a runner that is stopped during a slow merge lets it finish", async () => {
  const { repo, work, reviewer, shared, stop, show } = await openShop({ ".gitattributes": "z.txt filter=slow\n" });
  const { id } = await work("echo new | tee a.txt z.txt");
  const wait = `touch ${shared}/begun; until [ -e ${shared}/go ]; do sleep 0.02; done`;
  repo.git("config", "filter.slow.smudge", `[ "$PWD" != ${repo.path} ] || { ${wait}; }; cat`);
  await reviewer.call("cards.approve", { id, merge: true, wait: false });
  await vi.waitUntil(() => existsSync(join(shared, "begun")), { timeout: 100_000 });

  const stopped = stop();
  writeFileSync(join(shared, "go"), "");
  await stopped;

  expect([repo.read("z.txt"), repo.git("status", "--porcelain")]).toEqual(["new\n", ""]);
  expect((await show(id)).task).toMatchObject({ status: "done", landing: "landed" });
});
