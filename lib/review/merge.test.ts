import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { cardIn } from "@/lib/testing/staging";
import { tempFolder } from "@/lib/testing/world";

/** A card in review whose commit changes a.txt and adds new.txt, in a repository that is on main. */
async function reviewedCommit() {
  const repo = tempFolder();
  const settings = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
  const git = (...args: string[]) =>
    execFileSync("git", [...settings, ...args], {
      cwd: repo,
      env: { PATH: process.env.PATH } as never,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const put = (name: string, text: string) => writeFileSync(join(repo, name), text);
  const commit = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) put(name, text);
    git("add", "--all");
    git("commit", "-m", "A change");
    return git("rev-parse", "HEAD");
  };
  git("init", "-b", "main");
  const base = commit({ "a.txt": "first", "b.txt": "first" });
  git("switch", "-c", "work");
  const approved = commit({ "a.txt": "reviewed", "new.txt": "reviewed" });
  commit({ "late.txt": "never reviewed" });
  git("switch", "main");

  const world = await createCli({ server: true });
  await world.owner.call("lanes.add", { name: "maker", command: "true" });
  const { id } = await world.card({ assignee: "maker", workspace_kind: "worktree", workspace_path: repo });
  const runner = await scriptedRunner(world);
  const run = await runner.next();
  await (await run.turn()).call("cards.requestReview", { id });
  const changes = { branch: "work", base, commit: approved, file_count: 2, files: [], diff_id: null, truncated: false };
  await runner.client.call("runner.settle", { ...run.ref, artifacts: [], changes });
  await run.release();
  const reviewer = await world.person("rev", "reviewer");
  const merge = (options?: { idempotencyKey: string }) => reviewer.call("cards.approve", { id, merge: true }, options);
  const read = (name: string) => readFileSync(join(repo, name), "utf8");
  return { ...world, id, repo, git, put, read, commit, base, approved, reviewer, merge };
}

test("exactly the approved commit is merged, once, and uncommitted work elsewhere stays", async () => {
  const { repo, git, put, read, commit, approved, merge } = await reviewedCommit();
  const head = commit({ "c.txt": "meanwhile" });
  put("b.txt", "uncommitted");

  const answer = await merge({ idempotencyKey: "k" });

  expect(answer).toMatchObject({
    status: "done",
    merge: { outcome: "merged", branch: "main", commit: git("rev-parse", "main") },
  });
  expect(git("log", "-1", "--format=%P %an")).toBe(`${head} ${approved} rev`);
  expect([read("a.txt"), read("b.txt"), existsSync(join(repo, "late.txt"))]).toEqual([
    "reviewed",
    "uncommitted",
    false,
  ]);
  expect(await merge({ idempotencyKey: "k" })).toEqual(answer);
});

test("a conflict leaves the checkout alone, and goes back to the maker with the files", async () => {
  const { id, git, commit, reviewer, ...world } = await reviewedCommit();
  const head = commit({ "a.txt": "other" });

  const result = await world.muster(["approve", id, "--merge"], {
    env: { MUSTER_URL: world.url, MUSTER_TOKEN: reviewer.token },
  });

  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("conflicts with main in a.txt") });
  expect([git("rev-parse", "HEAD"), git("status", "--porcelain")]).toEqual([head, ""]);
  expect((await world.show(id)).task).toMatchObject({ status: "ready", assignee: "maker", review_rounds: 1 });
  expect((await world.owner.call("cards.context", { id })).context).toMatch(new RegExp(`a\\.txt[^]*git merge ${head}`));
});

test.each(["a.txt", "new.txt"])("uncommitted work in %s stops the merge and the approval", async (name) => {
  const { id, git, put, read, base, merge, status } = await reviewedCommit();
  git("config", "merge.autoStash", "true");
  put(name, "uncommitted");
  await refused(merge(), "conflict", name);
  expect([git("rev-parse", "HEAD"), read(name), await status(id)]).toEqual([base, "uncommitted", "review"]);
});

test("nothing is merged for a refused approval, a detached checkout or a card with no commit", async () => {
  const { id, git, base, merge, reviewer, ...world } = await reviewedCommit();
  await refused(reviewer.call("cards.approve", { id, merge: true, hash: "older" }), "conflict", "newer hand-off");
  await refused(
    reviewer.call("cards.approve", { id: await cardIn(world, "review"), merge: true }),
    "conflict",
    "no commit",
  );
  git("switch", "--detach");
  await refused(merge(), "conflict", "no branch checked out");
  expect([git("rev-parse", "main"), git("rev-parse", "HEAD")]).toEqual([base, base]);
});

test("what a merge writes belongs to the repository's owner", async () => {
  const { repo, merge } = await reviewedCommit();
  if (process.getuid?.() === 0) execFileSync("chown", ["-R", "65534:65534", repo]);
  await merge();
  expect(statSync(join(repo, "new.txt")).uid).toBe(statSync(repo).uid);
});
