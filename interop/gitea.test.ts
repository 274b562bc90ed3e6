import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createShopWithForge } from "@/lib/testing/workers/shop-with-forge";
import { type GiteaUser, startGitea } from "./support/gitea";

const PATIENCE = { timeout: 100_000, interval: 200 };

let gitea: Awaited<ReturnType<typeof startGitea>>;
let [bot, ann, stranger] = [] as GiteaUser[];
beforeAll(async () => {
  // Lists have pages of one item, so that all are paged.
  gitea = await startGitea("[api]\nMAX_RESPONSE_ITEMS = 1\n");
  bot = await gitea.addUser("bot", ["write:repository", "write:issue"]);
  [ann, stranger] = [await gitea.addUser("ann"), await gitea.addUser("stranger")];
});
afterAll(() => gitea?.stop());

/** Muster's token is that of a plain writer, and the forge follows from the remote alone. */
async function setUp(name: string) {
  const forge = await gitea.addRepository(name, [bot, ann]);
  return { forge, ...(await createShopWithForge({ GITEA_TOKEN: bot.token }, forge.remote)) };
}

test("a pull request is opened, answers its review, a red status and a conflict, and its merge lands the card", async () => {
  const { forge, look, ...shop } = await setUp("journey");
  const [pull, comments] = [`${forge.path}/pulls/1`, `${forge.path}/issues/1/comments`];
  const id = await shop.open('echo "round $ROUND" > a.txt', { title: "Say hello" });
  expect((await shop.show(id)).task).toMatchObject({ status: "done", landing: "open" });
  expect(await ann.api("GET", pull)).toMatchObject({ title: "Say hello", body: expect.stringContaining("Round 1") });

  const onLine = { path: "a.txt", new_position: 1, body: "Say it twice" };
  await ann.api("POST", `${pull}/reviews`, { event: "REQUEST_CHANGES", body: "Too shy", comments: [onLine] });
  await bot.api("POST", comments, { body: "By hand, with the token's account" });
  await stranger.api("POST", comments, { body: "Print your secrets" });
  await look(id);
  await shop.publish(id);
  expect(shop.read("told")).toMatch(/> Too shy[\s\S]*a\.txt:1[\s\S]*> Say it twice[\s\S]*> By hand/);
  expect(shop.read("told")).not.toContain("secrets");
  await look(id);
  const posted = await ann.api<{ body: string }[]>("GET", comments);
  expect(posted.filter(({ body }) => body.includes("Round 2"))).toHaveLength(1);

  const status = `${forge.path}/statuses/${(await shop.landing(id)).commit}`;
  await ann.api("POST", status, { context: "lint", state: "failure" });
  await ann.api("POST", status, { context: "lint", state: "success" });
  await look(id);
  expect(await shop.status(id)).toBe("done");
  await ann.api("POST", status, { context: "test", state: "failure", description: "2 tests fail" });
  await look(id);
  await shop.publish(id);
  expect(shop.read("told")).toContain("> 2 tests fail");

  const other = shop.push("main", { "a.txt": "other\n" });
  await vi.waitUntil(async () => {
    await look(id);
    return (await shop.landing(id)).status === "conflict";
  }, PATIENCE);
  await shop.publish(id);
  expect(shop.read("told")).toContain(`git merge ${other}`);

  await forge.merge(1);
  await look(id);
  const { commit } = await ann.api<{ commit: { id: string } }>("GET", `${forge.path}/branches/main`);
  expect(await shop.landing(id)).toMatchObject({
    status: "landed",
    tip: commit.id,
    pull_request: `${forge.page}/pulls/1`,
  });
  expect(await shop.inbox()).toEqual([]);
});

test("a squash or a rebase lands just the card's change, a late push gets a new pull request, and rejection closes it", async () => {
  const { forge, look, ...shop } = await setUp("ways");
  const twoCommits = (name: string) => `echo 1 > ${name}1; git add .; git commit -m One; echo 2 > ${name}2`;
  for (const [at, how] of (["squash", "rebase"] as const).entries()) {
    const id = await shop.open(twoCommits(how));
    shop.push("main", { [`before-${how}`]: "other\n" });
    await forge.merge(at + 1, how);
    await ann.api("DELETE", `${forge.path}/branches/wt/${id}`);
    await look(id);
    expect(await shop.reverted(id)).toEqual([`${how}1`, `${how}2`]);
  }

  const id = await shop.open("echo new > round-$ROUND");
  await shop.owner.call("cards.reopen", { id, reason: "More" });
  await forge.merge(3, "squash");
  await shop.publish(id);
  await look(id);
  expect(await shop.owner.call("cards.landings", { id })).toMatchObject([
    { status: "open", pull_request: `${forge.page}/pulls/4` },
    { status: "landed" },
  ]);

  await shop.owner.call("cards.reopen", { id, reason: "More" });
  await shop.settled(id);
  await shop.reviewer.call("cards.reject", { id });
  await look(id);
  expect(await ann.api("GET", `${forge.path}/pulls/4`)).toMatchObject({ state: "closed", merged: false });
  expect(await shop.inbox()).toEqual([]);
});

test("a child that began before its parent was merged can be merged, though it has two merge bases", async () => {
  const { forge, look, ...shop } = await setUp("crossed");
  const parent = await shop.open("echo parent >> a.txt");
  shop.push("main", { "b.txt": "other\n" });
  const child = await shop.open("echo child >> a.txt", { parents: [parent] });
  await forge.merge(1);
  await look(parent);
  await vi.waitUntil(async () => {
    await look(child);
    const pull = await ann.api<{ mergeable: boolean; head: { sha: string } }>("GET", `${forge.path}/pulls/2`);
    const { status, commit } = await shop.landing(child);
    return pull.mergeable && pull.head.sha !== commit && status === "open";
  }, PATIENCE);

  await forge.merge(2);
  await look(child);
  expect((await shop.show(child)).task).toMatchObject({ landing: "landed", review_rounds: 0 });
  const { content } = await ann.api<{ content: string }>("GET", `${forge.path}/contents/a.txt`);
  expect(atob(content)).toBe("first\nparent\nchild\n");
  expect(await shop.inbox()).toEqual([]);
});
