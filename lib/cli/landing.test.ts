import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serveApi } from "@/lib/api/http";
import { createCli } from "@/lib/testing/cli";
import { mcpOverHttp } from "@/lib/testing/mcp";
import { createFleet, DIST } from "@/lib/testing/workers/fleet";
import { createShop } from "@/lib/testing/workers/shop";

async function createCounter() {
  const fleet = createFleet();
  const shop = await createShop({ "a.txt": "one\n" }, fleet);
  const dispatcher = await shop.dispatch();
  const { token } = await shop.owner.call("users.add", { name: "ann", roles: ["reviewer"] });
  const cli = await createCli({ world: fleet, server: false });
  const muster = (line: string) => cli.muster(line.split(" "), { env: { MUSTER_TOKEN: token } });
  async function fromAfar(line: string) {
    const served = await createCli({ world: fleet });
    return served.muster(line.split(" "), { env: { MUSTER_URL: served.url, MUSTER_TOKEN: token } });
  }
  return { ...shop, dispatcher, token, muster, fromAfar };
}

test("approve --merge waits for the outcome, and fails on a conflict, a red gate or an absent home", async () => {
  const { work, muster, fromAfar, repo, dispatcher, owner } = await createCounter();
  const first = await work("echo two > a.txt");
  const clashing = await work("echo three > a.txt");
  const red = await work("touch b.txt", { gates: ["grep one a.txt"] });
  const late = await work("touch c.txt");
  await owner.call("fleet.pause", { all: true });

  expect(await muster(`approve ${first.id} --merge`)).toMatchObject({
    code: 0,
    stdout: `Approved ${first.id}, and merged it into main\n`,
  });
  expect(repo.read("a.txt")).toBe("two\n");
  expect(await muster(`approve ${clashing.id} --merge`)).toMatchObject({
    code: 1,
    stderr: `muster: ${clashing.id} conflicts with main in a.txt. It is not approved, and went back to maker-2.\n`,
  });
  expect(await muster(`approve ${red.id} --merge`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("fails a check once merged with main"),
  });
  const { stdout: landings } = await muster(`landings ${red.id}`);
  expect(landings).toMatch(/FAILED .*grep one a\.txt/);
  expect((await muster(/muster (log .*)/.exec(landings)?.[1] ?? "")).stdout).toContain("onto main");

  await dispatcher.stop();
  expect(await fromAfar(`approve ${late.id} --merge`)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("It waits for the dispatcher, which is not running. It has not landed yet"),
  });
  expect((await muster(`why ${late.id}`)).stdout).toContain("Approved, but not landed on main");
  expect((await muster("diagnostics")).stdout).toContain("Its work has not landed on main");
  expect((await muster("reviews")).stdout).toBe("Nothing waits for review.\n");
});

test("a plain approval says that the work has not landed, and it is landed and reverted later", async () => {
  const { work, muster, repo, settled } = await createCounter();
  const parent = await work("echo two > a.txt");
  expect((await muster(`approve ${parent.id}`)).stdout).toContain(`\`muster land ${parent.id}\` puts it on main.`);
  expect((await muster("list")).stdout).toContain("(not landed)");
  const child = await work("echo new > b.txt", { parents: [parent.id] });
  expect((await muster(`show ${child.id}`)).stdout).toContain(`a.txt  +1 -1  (from ${parent.id})`);

  repo.put({ "a.txt": "an edit of my own\n" });
  expect(await muster(`land ${parent.id}`)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Nothing was merged.*a\.txt/s),
  });
  repo.git("checkout", "a.txt");
  const landed = JSON.parse((await muster(`land ${parent.id} --json`)).stdout);
  expect(landed).toMatchObject({
    landing: "landed",
    merge: { outcome: "merged", commit: repo.git("rev-parse", "main") },
  });

  const revert = JSON.parse((await muster(`revert ${parent.id} It broke the build --json`)).stdout);
  await settled(revert.id);
  expect((await muster(`approve ${revert.id} --merge`)).code).toBe(0);
  expect(repo.read("a.txt")).toBe("one\n");
});

test("where the repository is set to land, an approval on any surface says that it is only queued", async () => {
  const { work, muster, repo, owner, dispatcher, app, token } = await createCounter();
  await owner.call("repos.add", { name: "shop", location: repo.path, land: "merge" });
  const cards = [];
  for (const name of ["b", "c", "d", "e"]) cards.push((await work(`touch ${name}.txt`)).id);
  const [plain, completed, kept, byTool] = cards;
  await dispatcher.stop();

  for (const line of [`approve ${plain}`, `complete ${completed}`])
    expect((await muster(line)).stdout).toContain("and queued it to land on main. The card stays in review");
  expect((await muster(`approve ${kept} --no-merge`)).stdout).toContain("Its work has not landed.");
  const api = await serveApi(app);
  onTestFinished(api.close);
  const agent = await mcpOverHttp(api.url, token);
  const queued = { landing: expect.stringContaining("is queued to land on main") };
  expect(await agent.call("kanban_approve", { task_id: byTool, merge: true })).toMatchObject({
    ...queued,
    status: "review",
  });
  expect(await agent.call("kanban_land", { task_id: kept })).toMatchObject({ ...queued, status: "done" });
  expect(repo.files()).toEqual(["a.txt"]);
});

test("with no server up, the command line does the git work itself", async () => {
  const shop = await createShop();
  const dispatcher = await shop.dispatch();
  const { id } = await shop.work("echo new > b.txt");
  await dispatcher.stop();
  const { token } = await shop.owner.call("users.add", { name: "ann", roles: ["admin"] });
  const muster = (...words: string[]) =>
    new Promise((resolve) => {
      const env = { ...shop.env, MUSTER_TOKEN: token } as unknown as NodeJS.ProcessEnv;
      execFile(process.execPath, [join(DIST, "muster.mjs"), ...words], { env }, (_error, out, err) =>
        resolve(out + err),
      );
    });

  expect(await muster("approve", id, "--merge")).toBe(`Approved ${id}, and merged it into main\n`);
  expect(shop.repo.read("b.txt")).toBe("new\n");
  expect(await muster("repos", "add", "shop", shop.repo.path, "--branch", "nope")).toMatch(
    "no commit on a branch named nope",
  );
  const manual = await shop.card({ assignee: "ann", ...shop.repo.worktree });
  await muster("claim", manual.id);
  expect((await shop.show(manual.id)).task).toMatchObject({ status: "running", target_branch: "main" });
});
