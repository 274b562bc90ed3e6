import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createHosts } from "@/lib/testing/workers/remote";
import { createShop, inTurns } from "@/lib/testing/workers/shop";
import { tempFolder } from "@/lib/testing/world";

async function twoHosts(script = 'ls > "$SHARED/seen"; echo far > far.txt') {
  const hosts = await createHosts();
  const shop = await createShop(undefined, hosts);
  const lab = await hosts.addHost("lab");
  lab.lane("far", script, { finish_on_exit: true });
  const runner = lab.start();
  return { ...shop, hosts, lab, runner };
}

test.each(["has a clone at another path", "has no clone"])(
  "a host that %s gets its parent's commit and the newest target, and its own work lands at the home",
  async (situation) => {
    const { repo, work, reviewer, card, settled, land, read, show } = await twoHosts();
    const clone = situation === "has no clone" ? repo.path.replace(/$/, "-gone") : tempFolder();
    if (situation !== "has no clone") repo.git("clone", ".", clone);
    const parent = await work("echo near > near.txt");
    await reviewer.call("cards.approve", { id: parent.id });
    repo.commit({ "later.txt": "unpushed" });
    const place =
      situation === "has no clone" ? { repo: parent.task.repo } : { workspace_kind: "worktree", workspace_path: clone };
    const { id } = await card({ assignee: "far", parents: [parent.id], ...place });

    expect((await settled(id)).task).toMatchObject({ status: "review", workspace_host: "lab", repo: parent.task.repo });
    expect(read("seen").trim().split("\n").sort()).toEqual(["README.md", "later.txt", "near.txt"]);
    await land(id);
    expect(repo.files()).toEqual(["README.md", "far.txt", "later.txt", "near.txt"]);
    expect((await show(parent.id)).task.landing).toBe("landed");
    expect(repo.git("rev-parse", `wt/${id}`)).toBe((await show(id)).handoffs[0].changes.commit);
  },
);

test("a card that returns to its first host goes on from what it handed off on the second", async () => {
  const { work, owner, reviewer, settled, show } = await twoHosts();
  const { id } = await work(inTurns("touch one.txt", "touch two.txt"));
  for (const assignee of ["far", "maker-1"]) {
    await owner.call("cards.place", { id, leave_workspace: true, host_labels: ["nowhere"] });
    await reviewer.call("cards.requestChanges", { id, reason: "More" });
    await owner.call("cards.assign", { id, assignee });
    await owner.call("cards.place", { id, host_labels: [] });
    await settled(id);
  }
  const { files } = (await show(id)).handoffs.at(-1).changes;
  expect(files.map(({ path }) => path)).toEqual(["far.txt", "one.txt", "two.txt"]);
});

test("a gate that lacks at the home what the worker installed elsewhere asks for a set-up command", async () => {
  const { repo, owner, card, settled, land } = await twoHosts("mkdir node_modules; touch node_modules/a far.txt");
  repo.commit({ ".gitignore": "node_modules\n" });
  await owner.call("repos.add", { name: "app", location: repo.path });
  const { id } = await card({ assignee: "far", repo: "app", gates: ["test -e node_modules/a"] });
  await settled(id);
  await refused(land(id), "conflict", "muster repos set app --setup");
  await owner.call("repos.update", { name: "app", setup: "mkdir node_modules; touch node_modules/a" });
  expect(await land(id)).toMatchObject({ landing: "landed" });
});

test("a set-up command runs on a host of named gates, and keeps its card from one that lists its gates", async () => {
  const hosts = await createHosts();
  const { repo, owner, card, settled, until, show } = await createShop(undefined, hosts);
  await owner.call("repos.add", { name: "app", location: repo.path, setup: "touch ready" });
  for (const [name, gates] of [
    ["listing", []],
    ["naming", "named"],
  ]) {
    const host = await hosts.addHost(name, { gates });
    host.lane(`on-${name}`, "cp ready work.txt", { finish_on_exit: true });
    host.start();
  }
  const kept = await card({ assignee: "on-listing", repo: "app" });
  const run = await card({ assignee: "on-naming", repo: "app" });
  expect((await settled(run.id)).task.status).toBe("review");
  await until(async () => (await owner.call("cards.why", { id: kept.id })).reason.includes("so no set-up command"));
  expect((await show(kept.id)).runs).toEqual([]);
});
