import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createShop, inTurns } from "@/lib/testing/workers/shop";

test("what a reviewing lane edits, commits or stashes is no part of the maker's next hand-off", async () => {
  const shop = await createShop({ "kept.txt": "kept\n" });
  await shop.dispatch();
  const meddle = `set -e; export GIT_AUTHOR_NAME=r GIT_AUTHOR_EMAIL=r@x GIT_COMMITTER_NAME=r GIT_COMMITTER_EMAIL=r@x
    echo fix > committed.txt; git add .; git commit -qm Fix
    echo idea > stashed.txt; git stash -qu
    git checkout -qb experiment; echo try > tried.txt; git add .; git commit -qm Try
    echo debug >> one.txt; rm kept.txt; echo notes > notes.txt
    muster request-changes "$MUSTER_CARD" "Add the second"`;
  await shop.lane("critic", meddle, { roles: ["reviewer"] });
  const { id } = await shop.work(inTurns("echo one > one.txt", "echo two > two.txt"));
  await shop.owner.call("cards.assign", { id, assignee: "critic" });

  const { handoffs, runs } = await shop.until(async () => {
    const shown = await shop.show(id);
    return shown.handoffs.length > 1 ? shown : null;
  });
  const { accepted, changes } = handoffs[1];
  expect([accepted, changes.files.map(({ path }: { path: string }) => path)]).toEqual([true, ["one.txt", "two.txt"]]);
  expect(await shop.diffOf(changes)).not.toContain("debug");
  const { text } = await shop.owner.call("runs.log", { run_id: runs[1].id });
  const kept = /They are in the commit (\w+)/.exec(text)?.[1];
  const cwd = (await shop.show(id)).task.workspace_path;
  expect(execFileSync("git", ["show", `${kept}:notes.txt`], { cwd, encoding: "utf8" })).toBe("notes\n");
});

test("packages that are copied in lead to the card's code, and not to the person's clone", async () => {
  const shop = await createShop({ ".gitignore": ".venv\nnode_modules\n", "pkg/value": "old\n" });
  await shop.dispatch();
  const clone = shop.repo.path;
  const installed = {
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    ".venv/bin/activate": `VIRTUAL_ENV="${clone}/.venv"\n`,
    ".venv/lib/python3.12/site-packages/shop.pth": `${clone}/pkg\n${clone}-lib\n`,
    "node_modules/.keep": "",
  };
  for (const [path, text] of Object.entries(installed)) {
    mkdirSync(dirname(join(clone, path)), { recursive: true });
    writeFileSync(join(clone, path), text);
  }
  symlinkSync("../pkg", join(clone, "node_modules/pkg"));
  await shop.owner.call("repos.add", { name: "shop", location: clone, copy: [".venv", "node_modules"] });
  const gate = `. .venv/bin/activate && test "$VIRTUAL_ENV" = "$MUSTER_WORKSPACE/.venv" && grep new node_modules/pkg/value &&
    grep new "$(head -1 .venv/lib/*/site-packages/shop.pth)/value" && grep -x ${clone}-lib .venv/lib/*/site-packages/shop.pth`;

  const { task, handoffs } = await shop.work(`echo new > pkg/value; ${gate}`, { gates: [gate] });

  expect([task.status, handoffs.length]).toEqual(["review", 1]);
  for (const [path, text] of Object.entries(installed)) expect(readFileSync(join(clone, path), "utf8")).toBe(text);
});

test("an approval that names a way of landing is refused once the repository lands in another", async () => {
  const shop = await createShop();
  await shop.dispatch();
  await shop.owner.call("repos.add", { name: "shop", location: shop.repo.path, land: "merge" });
  const { id, handoffs } = await shop.work("echo one > one.txt", { gates: ["true"] });
  const [{ hash }] = handoffs;
  const seen = { id, hash, method: "pull-request" } as const;

  await refused(shop.reviewer.call("cards.approve", seen), "conflict", "now lands by merge");
  await refused(
    shop.reviewer.call("review.decide", { decision: "approve", items: [seen] }),
    "conflict",
    "now lands by",
  );
  expect((await shop.show(id)).task).toMatchObject({ status: "review", landing: null });
  await shop.reviewer.call("cards.approve", { ...seen, merge: false });
  await refused(shop.reviewer.call("cards.land", seen), "conflict", "now lands by merge");
  expect((await shop.reviewer.call("cards.land", { ...seen, method: "merge" })).merge?.outcome).toBe("merged");
});
