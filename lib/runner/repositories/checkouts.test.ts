import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createRepository } from "@/lib/testing/workers/repository";

/** Lanes that each write one file, and one that lists what its worktree holds. */
async function setUp() {
  const fleet = createFleet();
  const repo = createRepository();
  const writer = (name, file, content = name) =>
    fleet.lane(name, `echo ${content} > '${file}'`, { finish_on_exit: true });
  await fleet.lane("lister", "ls", { finish_on_exit: true });
  const card = (assignee, more = {}) => fleet.card({ assignee, ...repo.worktree, review: false, ...more });
  return { fleet, repo, writer, card };
}

test("a child starts from all its parents' accepted commits, through a parent that made none", async () => {
  const { fleet, repo, writer, card } = await setUp();
  await writer("one", "one é.txt");
  await writer("two", "two.txt");
  const [one, two] = [await card("one"), await card("two", { branch: "feature/two" })];
  const between = await fleet.card({ assignee: "lister", parents: [two.id] });
  const child = await card("lister", { parents: [one.id, between.id] });
  await fleet.dispatch();

  const [run] = await fleet.released(child.id);
  expect(run.summary.split("\n").sort()).toEqual(["README.md", "one é.txt", "two.txt"]);
  expect((await fleet.show(child.id)).handoffs[0].changes).toMatchObject({
    own_file_count: 0,
    files: [
      { path: "one é.txt", from: [one.id], own: false },
      { path: "two.txt", from: [two.id], own: false },
    ],
  });
  const { changes } = (await fleet.show(one.id)).handoffs[0];
  expect(changes).toMatchObject({
    branch: `wt/${one.id}`,
    commit: repo.git("rev-parse", `wt/${one.id}`),
    files: [{ path: "one é.txt", added: 1, removed: 0 }],
  });
  const diff = await fleet.owner.download("attachments.download", { attachment_id: changes.diff_id });
  expect(await text(diff.content)).toContain("+one");
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.git("log", "--format=%s", "main")).toBe("Start");
});

test("a child whose parents conflict is given the conflict to resolve", async () => {
  const { fleet, writer, card } = await setUp();
  await writer("one", "README.md");
  await writer("two", "README.md");
  await fleet.lane("joiner", 'cat > "$SHARED/told"; grep -q "^=======" README.md && echo both > README.md', {
    finish_on_exit: true,
  });
  const parents = [(await card("one")).id, (await card("two")).id];
  const { id } = await card("joiner", { parents });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 1 }]);
  expect(fleet.read("told")).toContain(`${parents[1]} is being merged in, and conflicts in README.md`);
  expect((await fleet.show(id)).handoffs[0].changes.files).toMatchObject([
    { path: "README.md", from: parents, own: true },
  ]);
});

test("a folder that is no repository holds the card, and says so", async () => {
  const { fleet, card } = await setUp();
  const { id } = await card("lister", { workspace_path: fleet.shared });
  await fleet.dispatch();
  await fleet.released(id);
  expect((await fleet.show(id)).task.hold.reason).toContain("is not a git repository");
});

test.each([
  ["unmerged", true],
  ["uncommitted", false],
  ["merged", true],
])("archiving a card whose work is %s removes its checkout: %s", async (state, removed) => {
  const { fleet, repo, writer, card } = await setUp();
  await writer("one", "one.txt");
  const { id } = await card("one");
  await fleet.dispatch();
  await fleet.released(id);
  const path = (await fleet.show(id)).task.workspace_path;
  if (state !== "unmerged") repo.git("merge", `wt/${id}`);
  if (state === "uncommitted") writeFileSync(join(path, "notes.txt"), "mine");

  await fleet.owner.call("cards.archive", { id });
  const event = await fleet.until(async () =>
    (await fleet.eventKinds(id)).find((kind) => /workspace_(left|removed)/.test(kind)),
  );
  expect(event).toBe(removed ? "workspace_removed" : "workspace_left");
  expect(existsSync(path)).toBe(!removed);
  expect(repo.git("branch", "--list", `wt/${id}`) === "").toBe(state === "merged");
});

test("a downstream review sends its parent back, and then sees the mended commit", async () => {
  const { fleet, repo, card } = await setUp();
  await fleet.lane("maker", 'grep -q "Say two" && echo two > n.txt || echo one > n.txt', { finish_on_exit: true });
  const verdict = (gate) => `muster complete --summary "Say two" --metadata '{"gate":"${gate}"}'`;
  await fleet.lane("checker", `if grep -q two n.txt; then ${verdict("pass")}; else ${verdict("fail")}; fi`);
  const made = await card("maker");
  const check = await fleet.card({ assignee: "checker", reviews: made.id, ...repo.worktree });
  const after = await fleet.card({ parents: [check.id] });
  await fleet.dispatch();

  await fleet.reaches(after.id, "ready");
  expect((await fleet.show(check.id)).runs.map((run) => run.outcome)).toEqual(["blocked", "completed"]);
  expect(await fleet.eventKinds(made.id)).toContain("reopened");
  expect((await fleet.show(check.id)).handoffs.at(-1).changes.own_file_count).toBe(0);
});

test("an outside claimer gets the checkout made too, and a branch cannot pass for an option", async () => {
  const { fleet, card } = await setUp();
  await fleet.dispatch();
  const claim = await fleet.owner.call("cards.claim", { id: (await card("outside")).id, workspace: true });
  expect(existsSync(join(claim.workspace_path, "README.md"))).toBe(true);
  await expect(card("outside", { branch: "--force" })).rejects.toThrow(/not a name that a git branch can have/);
});
