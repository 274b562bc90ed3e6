import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepository } from "@/lib/testing/workers/repository";
import { createShop, inTurns } from "@/lib/testing/workers/shop";

async function openShop(files?: Record<string, string>) {
  const shop = await createShop(files);
  await shop.dispatch();
  return shop;
}

const pathsIn = (changes) => changes.files.map(({ path }) => path);

test.each([
  ["removes .git", "echo work > work.txt; rm -rf .git; ! git add --all"],
  ["leaves a pipe in .git", "echo work > work.txt; cd .git/objects/info; rm alternates; mkfifo alternates"],
  ["commits on main", "git checkout main; echo work > work.txt; git add .; git commit -m Work"],
  ["commits, and then looks at main", "echo work > work.txt; git add .; git commit -m Work; git checkout main"],
  ["works on a detached HEAD", "git checkout --detach; echo work > work.txt"],
  ["pushes its branch", "echo work > work.txt; git add .; git commit -m Work; git push; git tag v1"],
  ["is killed inside git commit", "echo work > work.txt; git add .; touch .git/index.lock .git/HEAD.lock"],
])("a worker that %s hands off its work, and nothing of the person's changes", async (_, script) => {
  const { repo, work, reviewer } = await openShop();
  repo.addRemote();
  repo.put({ "private.txt": "secret", "README.md": "half written" });
  const before = repo.own();

  const { id, changes, runs } = await work(script);

  expect([pathsIn(changes), runs.map(({ turns }) => turns)]).toEqual([["work.txt"], [1]]);
  expect(repo.git("rev-parse", `wt/${id}`)).toBe(changes.commit);
  await reviewer.call("cards.reject", { id });
  expect(repo.own()).toEqual(before);
});

test.each([
  ["in a stash", "git stash --include-untracked", "git stash pop", "git stash pop"],
  [
    "on another branch",
    "git switch -c side; git add .; git commit -m Work; git switch -; echo more >> README.md",
    "git merge side",
    "git merge --no-edit side; git checkout main README.md",
  ],
  [
    "on no branch",
    "git switch --detach; git add .; git commit -m Work; git push origin HEAD:refs/heads/try; git switch -",
    "on a detached HEAD",
    `git merge $(grep -o 'git merge [0-9a-f]*' "$SHARED/told-2" | tail -1 | cut -c11-)`,
  ],
  [
    "in a cloned library",
    "cd lib; git init; git add .; git -c user.name=A -c user.email=a@b commit -m Work",
    "delete lib/.git",
    "rm -rf lib/.git",
  ],
  [
    "in a library that it has added",
    "cd lib; git init; git add .; git -c user.name=A -c user.email=a@b commit -m Work; cd ..; git add .; git commit -m Add",
    "delete lib/.git",
    "rm -rf lib/.git",
  ],
  [
    "in an unfinished rebase",
    "git add .; git commit -m Work; git rebase --exec false HEAD~ || true",
    "git rebase --continue",
    "git rebase --continue",
  ],
])("work that lies %s is refused, with the way out", async (_, mischief, advice, mend) => {
  const { repo, work, read, land } = await openShop();
  repo.addRemote();
  const { id, changes, handoffs } = await work(inTurns(`mkdir lib; echo work > lib/work.txt; ${mischief}`, mend));

  expect(read("told-2")).toContain(advice);
  expect(handoffs[0].checks[0]).toMatchObject({ passed: false, detail: expect.stringContaining(advice) });
  expect(pathsIn(changes)).toEqual(["lib/work.txt"]);
  await land(id);
  expect(repo.read("lib/work.txt")).toBe("work\n");
});

test("a gate that mends a tracked file vouches for nothing", async () => {
  const { work, read } = await openShop();
  const gates = ["sed -i s/bad/good/ code.txt && grep -q good code.txt"];
  const { task, handoffs } = await work(inTurns("echo bad > code.txt", "echo good > code.txt"), { gates });
  expect(read("told-2")).toContain("A gate changed code.txt");
  expect([task.status, handoffs.length]).toEqual(["review", 2]);
});

test("a gate does not see a source file that git ignores, and the worker is told of it", async () => {
  const { repo, work, read, land } = await openShop({ ".gitignore": "lib/\n" });
  const script = inTurns("mkdir lib; echo true > lib/new.sh; echo . lib/new.sh > main.sh", "git add --force lib");
  const { id } = await work(script, { gates: ["sh main.sh"] });
  expect(read("told-2")).toMatch(/git ignores them: lib\/.*git add --force/);
  await land(id);
  expect(repo.files()).toContain("lib/new.sh");
});

test("with no gate, an ignored file is shown to the reviewer, and outlasts archiving", async () => {
  const shop = await openShop({ ".gitignore": "*.gen.js\n" });
  const { id, changes, task } = await shop.work("echo a > a.gen.js; echo b > b.js");
  expect(changes.left_out).toEqual(["a.gen.js"]);
  await shop.land(id);
  await shop.owner.call("cards.archive", { id });
  await shop.until(async () => (await shop.eventKinds(id)).includes("workspace_left"));
  expect(existsSync(join(task.workspace_path, "a.gen.js"))).toBe(true);
});

test("a gate in an npm workspace tests the card's package, and never the person's", async () => {
  const { repo, work, read } = await openShop({
    ".gitignore": "node_modules\n",
    "packages/sum/index.js": "module.exports = 2;\n",
  });
  repo.put({ "node_modules/sum/index.js": "module.exports = 2;\n" });
  const install = "mkdir node_modules; ln -s ../packages/sum node_modules/sum";
  const script = inTurns('echo "module.exports = 3;" > packages/sum/index.js', install, "muster block Stuck");
  const gate = `node -e 'console.log("Got", require("sum")); process.exit(require("sum") - 2)'`;

  expect((await work(script, { gates: [gate] })).task.status).toBe("blocked");
  expect(read("told-2")).toContain("Cannot find module 'sum'");
  expect(read("told-3")).toContain("Got 3");
});

test("a submodule starts filled, outlasts the loss of .git, and an edit in it is refused until its remote has it", async () => {
  const { repo, work, read, land } = await openShop();
  const library = createRepository({ "lib.txt": "one\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "vendor");
  repo.git("commit", "--message", "Add the library");
  const script = inTurns(
    "grep -q one vendor/lib.txt; echo two > vendor/lib.txt; rm -rf .git",
    "git -C vendor -c user.name=A -c user.email=a@b commit -am Two",
    "git -C vendor push origin HEAD:refs/heads/two",
  );

  const { id, changes } = await work(script, { gates: ["grep -q two vendor/lib.txt"] });

  expect(read("told-2")).toContain("vendor has uncommitted changes");
  expect(read("told-3")).toContain("which its remote does not have");
  expect(pathsIn(changes)).toEqual(["vendor"]);
  await land(id);
  repo.git("-c", "protocol.file.allow=always", "submodule", "update");
  expect(repo.read("vendor/lib.txt")).toBe("two\n");
});

test("a copied file reaches the worker and the gates, and no commit; set-up leaves no trace in the diff", async () => {
  const { repo, owner, work, read } = await openShop({ "lock.txt": "one\n" });
  repo.put({ ".env": "KEY=1\n" });
  const setup = "echo built > built.txt; echo two >> lock.txt";
  await owner.call("repos.add", { name: "app", location: repo.path, copy: [".env"], setup });
  const script = inTurns(
    "cat .env built.txt > work.txt; git add --force .env; git commit -m All",
    "git reset --soft main; git rm --cached .env",
  );
  const { task, changes } = await work(script, { gates: ["test -s .env && test -s built.txt"] });
  expect(read("told-2")).toContain(".env was copied in");
  expect([task.status, task.repo, pathsIn(changes)]).toEqual(["review", "app", ["work.txt"]]);
});

test("a failing set-up holds the card with its output, and costs no attempt", async () => {
  const { repo, owner, work, settled } = await openShop();
  await owner.call("repos.add", { name: "app", location: repo.path, setup: "echo No such package; false" });
  const { id, task } = await work("echo work > work.txt");
  expect(task).toMatchObject({ hold: { reason: expect.stringContaining("No such package") }, consecutive_failures: 0 });
  await owner.call("repos.update", { name: "app", setup: "true" });
  await owner.call("cards.unblock", { id });
  expect((await settled(id)).task.status).toBe("review");
});

test("a worker cannot push to the target by habit, and a person is told if it insists", async () => {
  const { repo, work, read, owner, settled } = await openShop();
  const remote = repo.addRemote();
  const hook = '#!/bin/sh\ncat >> "$SHARED/pushed"\n';
  writeFileSync(join(repo.path, ".git/hooks/pre-push"), hook, { mode: 0o755 });
  const commit = "touch $MUSTER_CARD; git add .; git commit -m Work";
  const polite = await work(`${commit}; git push origin HEAD:main 2> "$SHARED/refusal" || git push`);
  expect([polite.task.status, repo.git("--git-dir", remote, "log", "--format=%s")]).toEqual(["review", "Start"]);
  expect(read("refusal")).toContain("once it is approved");
  expect(read("pushed")).toMatch(new RegExp(`^refs/heads/wt/${polite.id} .*\n$`));

  const { id, task } = await work(inTurns(`${commit}; git push --no-verify origin HEAD:main`, "true"));
  expect(task.hold.reason).toContain("to main, past the gates and the review");
  await owner.call("cards.unblock", { id });
  expect((await settled(id)).task.status).toBe("done");
});

test("a set-up command that comes later does not claim the worker's ignored files", async () => {
  const { repo, owner, reviewer, work, settled } = await openShop({ ".gitignore": "*.out\n" });
  const { id } = await work(inTurns("touch mine.out work.txt", "true"));
  await owner.call("repos.add", { name: "app", location: repo.path, setup: "touch built.out" });
  await reviewer.call("cards.requestChanges", { id, reason: "Again" });
  expect((await settled(id)).handoffs.at(-1).changes.left_out).toEqual(["mine.out"]);
});
