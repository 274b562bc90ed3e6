// Repositories, tools and git settings as people really have them.
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createShop, inTurns } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

async function openShop(files?: Record<string, string>) {
  const shop = await createShop(files);
  await shop.dispatch();
  return shop;
}

const pathsIn = (changes) => changes.files.map(({ path }) => path);

test("a landing's gate tests the merged code through an editable install, in a venv that ignores itself", async () => {
  const { repo, work, land } = await openShop({ ".gitignore": "__pycache__\n", "src/lib.py": "def old(): pass\n" });
  const script = `python3 -m venv --without-pip .venv; echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/app.pth"
    mkdir .pytest_cache; touch .pytest_cache/CACHEDIR.TAG; echo '*' | tee .venv/.gitignore > .pytest_cache/.gitignore
    echo "import lib; lib.old()" > use.py`;
  const { id, changes } = await work(script, { gates: [". .venv/bin/activate; python use.py"], max_retries: 1 });
  expect([pathsIn(changes), changes.left_out]).toEqual([["use.py"], undefined]);
  repo.commit({ "src/lib.py": "def new(): pass\n" });

  expect((await land(id)).merge).toMatchObject({
    outcome: "returned",
    landing: { detail: expect.stringContaining("no attribute 'old'") },
  });
});

test("strict git settings, odd names and a file with unconverted line ends trouble no step", async () => {
  const { repo, work, land, shared } = await openShop({ "gradlew.bat": "a\r\n", HEAD: "A file\n" });
  repo.git("update-index", "--assume-unchanged", "gradlew.bat");
  repo.commit({ ".gitattributes": "*.bat text eol=crlf\n" });
  const settings = `[safe]\nbareRepository=explicit\n[merge]\nff=only\n[pull]\nrebase=true\n[diff]\nnoprefix=true
    [color]\nui=always\n[init]\ndefaultBranch=trunk\n[log]\nshowSignature=true\n[user]\nuseConfigOnly=true\n`;
  writeFileSync(join(shared, ".gitconfig"), settings);
  const script = `git switch -c side; touch ./-f; git add ./-f; git commit -m Side; git switch -
    git commit --allow-empty -m Own; git merge --no-edit side; touch ':(x) é*' gradlew.bat`;

  const { id, changes } = await work(script, { gates: ["touch gradlew.bat"], max_retries: 1 });

  expect(pathsIn(changes)).toEqual(["-f", ":(x) é*"]);
  repo.commit({ "later.txt": "meanwhile" });
  expect(await land(id)).toMatchObject({ landing: "landed" });
});

test("work that started from the remote's newer main lands while the remote is down", async () => {
  const { repo, work, land } = await openShop();
  const remote = repo.addRemote();
  repo.commit({ "theirs.txt": "pushed" });
  repo.git("push", remote, "main");
  repo.git("reset", "--hard", "HEAD~");
  const { id } = await work("touch work.txt");
  repo.git("remote", "set-url", "origin", `${remote}-gone`);
  await land(id);
  expect(repo.files()).toEqual(["README.md", "theirs.txt", "work.txt"]);
});

test("a child does not bring back what its parent left out before it landed", async () => {
  const { repo, work, land, reviewer, settled } = await openShop();
  const parent = await work(inTurns("seq 9 > n.txt; echo key > secret.txt", "git reset --hard main; seq 9 > n.txt"));
  await reviewer.call("cards.approve", { id: parent.id });
  const child = await work("touch child.txt", { parents: [parent.id] });
  await reviewer.call("cards.reopen", { id: parent.id, reason: "It holds a secret" });
  await settled(parent.id);
  await land(parent.id);

  expect((await land(child.id)).merge.outcome).toBe("returned");
  await settled(child.id);
  await land(child.id);
  expect([repo.files(), repo.git("log", "main", "--", "secret.txt")]).toEqual([
    ["README.md", "child.txt", "n.txt"],
    "",
  ]);
});

test("an override needs a commit, and a gate that still fails at the landing is left to a person", async () => {
  const { repo, work, land, person, status } = await openShop();
  const admin = await person("adm", "admin");
  const stashed = await work("touch a; git stash -u", { max_retries: 1 });
  await refused(admin.call("cards.override", { id: stashed.id, reason: "Fine" }), "conflict", "git stash pop");
  const { id } = await work("touch a", { gates: ["false"], max_retries: 1 });
  await admin.call("cards.override", { id, reason: "Fine" });

  await refused(land(id), "conflict", "Gate false was overridden");
  expect([await status(id), repo.files()]).toEqual(["review", ["README.md"]]);
});

test("a repository outlasts the linked worktree that it was met through, and a rewritten first commit", async () => {
  const { repo, owner, work } = await openShop();
  const linked = join(tempFolder(), "linked");
  repo.git("worktree", "add", linked);
  await work("true", { workspace_path: linked });
  repo.git("worktree", "remove", linked);
  expect((await work("true")).task.status).toBe("done");

  await owner.call("repos.add", { name: "app", location: repo.path });
  repo.git("commit", "--amend", "--message", "Begin");
  expect((await work("true")).task.repo).toBe("app");
});

test("a card whose target was renamed is sent back, and then lands on the new name", async () => {
  const { repo, work, land, reviewer, settled } = await openShop();
  const { id } = await work("touch work.txt");
  repo.git("branch", "--move", "trunk");
  await refused(land(id), "conflict", "send the card back");
  await reviewer.call("cards.requestChanges", { id, reason: "The branch has a new name" });
  expect((await settled(id)).task.target_branch).toBe("trunk");
  await land(id);
  expect(repo.files("trunk")).toContain("work.txt");
});

test.runIf(process.getuid() === 0)("a checkout passes between lanes that run as different users", async () => {
  const workRoot = tempFolder();
  chmodSync(workRoot, 0o755);
  const shop = await createShop({ ".gitignore": "node_modules\n" }, createFleet({ MUSTER_WORK_ROOT: workRoot }));
  await shop.dispatch();
  const script = "mkdir node_modules; touch node_modules/a work.txt; git add .; git commit -m Work";
  await shop.lane("fenced", script, { run_as: "nobody", finish_on_exit: true });
  await shop.lane("critic", 'git log -1 --format=%s > "$SHARED/seen"; muster approve --merge "$MUSTER_CARD"', {
    roles: ["reviewer"],
  });
  const checks = { gates: ["test -O node_modules/a"], max_retries: 1 };
  const { id } = await shop.card({ assignee: "fenced", ...shop.repo.worktree, ...checks });
  expect((await shop.settled(id)).task.status).toBe("review");

  await shop.owner.call("cards.assign", { id, assignee: "critic" });
  await shop.until(async () => ["done", "blocked"].includes(await shop.status(id)));
  expect([shop.read("seen"), shop.repo.files()]).toEqual(["Work\n", [".gitignore", "work.txt"]]);
});

test("a card that names main as its branch does not move it, whatever is checked out", async () => {
  const { repo, work } = await openShop();
  repo.git("switch", "--create", "experiment");
  repo.commit({ "wild.txt": "idea" });
  const before = repo.own();
  expect((await work("touch work.txt", { branch: "main" })).task.status).toBe("review");
  expect(repo.own()).toEqual(before);
});

test("a landing that is called off after its move was cut short says that the branch may hold the work", async () => {
  const { app, repo, work, dispatch, land, reviewer, owner } = await createShop();
  const { stop } = await dispatch();
  const { id, changes } = await work("touch work.txt");
  await stop();
  await land(id);
  // So a landing is left whose host was lost once it had been allowed to move the branch.
  const data = { onto: repo.git("rev-parse", "main"), result: changes.commit };
  await app.database.write((db) => db.landing.updateMany({ data }));

  await reviewer.call("cards.reject", { id });
  expect((await owner.call("cards.landings", { id }))[0].detail).toContain(`main may hold ${changes.commit}`);
});
