import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createShop, inTurns } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

async function openShop(files?: Record<string, string>) {
  const shop = await createShop(files);
  await shop.dispatch();
  return shop;
}

const pathsIn = (changes) => changes.files.map(({ path }) => path);

/** A shell line by which a colleague pushes a file to a remote's main. */
const colleaguePushes = (remote: string, file: string) =>
  `(cd ${tempFolder()} && git clone -q ${remote} . && touch ${file} && git add . && git -c user.name=A -c user.email=a@b commit -qm Theirs && git push -q)`;

test("a card that started on another branch lands there, and main gains nothing", async () => {
  const { repo, work, land } = await openShop();
  repo.git("switch", "--create", "experiment");
  repo.commit({ "wild.txt": "idea" });
  const { id, task } = await work("echo work > work.txt");
  repo.git("switch", "main");
  expect(task.target_branch).toBe("experiment");
  await land(id);
  expect([repo.files("main"), repo.files("experiment")]).toEqual([
    ["README.md"],
    ["README.md", "wild.txt", "work.txt"],
  ]);
});

test("a rejected parent's commit does not land with its child, and is taken out of it", async () => {
  const { repo, work, land, owner, reviewer, settled, read } = await openShop();
  const parent = await work("echo bad >> bad.txt");
  await reviewer.call("cards.approve", { id: parent.id });
  const child = await work(inTurns("echo good > good.txt", "true"), { parents: [parent.id] });
  await owner.call("cards.unlink", { id: child.id, parent: parent.id });
  await reviewer.call("cards.reopen", { id: parent.id, reason: "It is bad" });
  await settled(parent.id);
  await reviewer.call("cards.reject", { id: parent.id });

  await refused(land(child.id), "conflict", `work of ${parent.id} that is no longer accepted`);
  expect(repo.files()).toEqual(["README.md"]);

  await reviewer.call("cards.requestChanges", { id: child.id, reason: "Again" });
  const { changes } = (await settled(child.id)).handoffs.at(-1);
  expect(read("told-2")).toContain(`${parent.id} that is no longer accepted, which has been taken out`);
  expect(pathsIn(changes)).toEqual(["good.txt"]);
  await land(child.id);
  expect(repo.files()).toEqual(["README.md", "good.txt"]);
  expect(repo.git("log", "main", "--", "bad.txt")).toBe("");
});

test("when a parent rewrites its accepted work, its child's edits move onto the new work", async () => {
  const { repo, work, land, reviewer, settled } = await openShop();
  const rewrite = "git reset --hard main; seq 9 > n.txt";
  const parent = await work(inTurns("seq 9 > n.txt; echo key > secret.txt", rewrite));
  await reviewer.call("cards.approve", { id: parent.id });
  const child = await work("sed -i s/5/five/ n.txt", { parents: [parent.id] });
  await reviewer.call("cards.reopen", { id: parent.id, reason: "It holds a secret" });
  await settled(parent.id);
  await reviewer.call("cards.approve", { id: parent.id });

  await reviewer.call("cards.requestChanges", { id: child.id, reason: "Again" });
  await settled(child.id);
  await land(child.id);
  expect([repo.read("n.txt").includes("4\nfive\n6"), repo.git("log", "main", "--", "secret.txt")]).toEqual([true, ""]);
});

test("what changed is counted from what each reviewer last decided on", async () => {
  const { work, owner, reviewer, settled, diffOf } = await openShop();
  const { id } = await work(inTurns("touch one.txt", "touch two.txt", "touch three.txt"));
  await owner.call("cards.reopenReview", { id });
  expect((await settled(id)).handoffs.at(-1).changes.since).toBeNull();

  await reviewer.call("cards.requestChanges", { id, reason: "More" });
  const { since } = (await settled(id)).handoffs.at(-1).changes;
  expect(since.reviewers).toEqual(["rev"]);
  expect((await diffOf(since)).match(/^diff .*/gm)).toEqual(["diff --git a/three.txt b/three.txt"]);
});

test("after a rebase on a target that has moved, the diff is the card's own change", async () => {
  const { repo, work } = await openShop();
  const script = `${colleaguePushes(repo.addRemote(), "a b c")}; touch work.txt; git add .; git commit -m Work; git pull --rebase origin main; test -e c`;
  expect(pathsIn((await work(script)).changes)).toEqual(["work.txt"]);
});

test("a card starts from the remote's newer main, and from a branch that only the remote has", async () => {
  const { repo, work, read } = await openShop();
  repo.addRemote();
  repo.commit({ "newer.txt": "pushed" });
  repo.git("push", "origin", "main");
  repo.commit({ "fix.txt": "begun" });
  repo.git("push", "origin", "main:fix");
  repo.git("reset", "--hard", "HEAD~2");

  await work('ls > "$SHARED/main"');
  await work('ls > "$SHARED/fix"', { branch: "fix" });
  expect([read("main"), read("fix")]).toEqual(["README.md\nnewer.txt\n", "README.md\nfix.txt\nnewer.txt\n"]);
});

test("a retry starts from the target as it has been mended", async () => {
  const { repo, work, owner, settled } = await openShop({ "test.sh": "false\n" });
  const { id, task } = await work("touch work.txt", { gates: ["sh test.sh"], max_retries: 1 });
  expect(task.status).toBe("blocked");
  repo.commit({ "test.sh": "true\n" });
  await owner.call("cards.unblock", { id });
  const shown = await settled(id);
  expect([shown.task.status, pathsIn(shown.handoffs.at(-1).changes)]).toEqual(["review", ["work.txt"]]);
});

test("a push that loses a race is merged and checked again, and publishes none of the person's commits", async () => {
  const { repo, owner, reviewer, work, read, shared } = await openShop();
  const remote = repo.addRemote();
  const unpushed = repo.commit({ "unpushed.txt": "mine" });
  await owner.call("repos.add", { name: "app", location: repo.path, land: "push" });
  const race = `[ $(wc -l < ${shared}/checked) != 2 ] || ${colleaguePushes(remote, "theirs.txt")}`;
  const { id } = await work("touch work.txt", { gates: [`git rev-parse HEAD >> ${shared}/checked; ${race}`] });

  const { merge } = await reviewer.call("cards.approve", { id, wait: true });

  const pushed = (...args: string[]) => repo.git("--git-dir", remote, ...args);
  expect(pushed("ls-tree", "--name-only", "main")).toBe("README.md\ntheirs.txt\nwork.txt");
  expect(read("checked").trim().split("\n")).toEqual([expect.any(String), expect.any(String), merge.commit]);
  expect([pushed("rev-parse", "main"), repo.git("rev-parse", "main")]).toEqual([merge.commit, unpushed]);
});

test("a probe runs where the worker worked, and not at the landing", async () => {
  const { app, owner, work, land, shared, read } = await openShop({ ".gitignore": "*.pid\n" });
  await owner.call("gates.add", { name: "alive", command: `cat server.pid >> ${shared}/probed` });
  await app.database.write((db) => db.gate.update({ where: { name: "alive" }, data: { probe: true } }));
  const { id } = await work("echo 1 > server.pid; touch work.txt", { gates: ["alive"] });
  expect(await land(id)).toMatchObject({ landing: "landed" });
  expect(read("probed")).toBe("1\n");
});

test("an amended parent that is unlinked is not withdrawn, and diagnostics land only approved work in one click", async () => {
  const { work, owner, reviewer, settled } = await openShop();
  const parent = await work("touch parent.txt", { review: false });
  const { id } = await work("touch child.txt", { parents: [parent.id] });
  await owner.call("cards.edit", { id: parent.id, summary: "Better words" });
  await owner.call("cards.unlink", { id, parent: parent.id });
  await reviewer.call("cards.requestChanges", { id, reason: "Again" });
  const { changes, hash } = (await settled(id)).handoffs.at(-1);
  expect(pathsIn(changes)).toEqual(["child.txt", "parent.txt"]);

  await reviewer.call("cards.approve", { id });
  const found = await owner.call("fleet.diagnostics", { board: "default" });
  const fixesOf = (card) => found.cards.find(({ task_id }) => task_id === card).diagnostics[0].actions;
  expect([fixesOf(parent.id), fixesOf(id)]).toMatchObject([[], [{ payload: { id, hash } }]]);
});
