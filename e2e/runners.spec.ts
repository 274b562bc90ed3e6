import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "@/lib/platform/system/files";
import { identify } from "@/lib/platform/system/processes";
import { expect } from "./support";
import { isAlive, killHard } from "./support/processes";
import { test } from "./support/runners";

test("the pasted line joins a host, and a graph crosses two with gates, artifacts and review", async ({
  muster,
  addHost,
  pageFor,
}) => {
  const [lab, laptop] = [await addHost("lab", "--label", "gpu", "--gates", "named"), await addHost("laptop")];
  await muster.json(["gates", "add", "has-result", "--command", "test -s result.txt"]);
  await lab.start();
  await laptop.start();
  // Added to runners that are already running.
  for (const { lane, name } of [lab, laptop]) {
    const inputs = 'find "$MUSTER_INPUTS" -name result.txt -exec cat {} +';
    await lane(
      "work",
      `{ ${inputs}; echo ${name}; } > result.txt; muster complete --summary Done --artifact result.txt`,
    );
  }
  const create = (title, ...flags) => muster.json(["create", title, "--assignee", "work", ...flags]);
  const measure = await create("Measure", "--host-label", "gpu", "--gate", "has-result", "--no-review");
  const write = await create("Write up", "--parent", measure.id, "--gate", "grep -q lab result.txt", "--review");
  const publish = await create("Publish", "--parent", write.id, "--host-label", "lab", "--no-review");

  await expect.poll(() => muster.status(write.id)).toBe("review");
  expect(await muster.status(publish.id)).toBe("todo");
  const page = await pageFor(await muster.addPerson("reviewer", "reviewer"));
  await page.goto("/review");
  await expect(page.getByText("grep -q lab result.txt").first()).toBeVisible();
  await page
    .getByRole("button", { name: /^Approve/ })
    .first()
    .click();
  await expect.poll(() => muster.status(publish.id)).toBe("done");

  const cards = await Promise.all([measure, write, publish].map(({ id }) => muster.show(id)));
  expect(cards.map(({ runs }) => runs.map((run) => run.host))).toEqual([["lab"], ["laptop"], ["lab"]]);
  expect(readFileSync(join(cards[2].task.workspace_path, "result.txt"), "utf8")).toContain("lab\nlaptop\nlab\n");
  expect(cards[2].task.workspace_path).toContain(join(lab.install.folder, ".local/state/muster"));
  expect(existsSync(join(lab.install.home, "muster.db"))).toBe(false);
});

test("a runner's folder keeps its place, and says plainly what it is not", async ({ muster, addHost }) => {
  const lab = await addHost("lab");
  const run = (...args) => lab.install.cli(args);
  expect(await run("runner")).toMatchObject({ code: 2, stderr: expect.stringContaining("--join") });
  lab.proxy.fate = (operation) => (operation === "hosts.join" ? "drop" : "pass");
  expect(await run(...lab.line)).toMatchObject({ code: 1, stderr: expect.stringContaining("No answer from Muster") });
  lab.proxy.restore();
  await lab.start();

  expect(await run("runner")).toMatchObject({ code: 1, stderr: expect.stringContaining("already using") });
  expect(await run("list")).toMatchObject({ code: 1, stderr: expect.stringContaining("runner's data folder") });
  expect(statSync(join(lab.install.home, "runner.json")).mode & 0o077).toBe(0);
  expect(await lab.stop("SIGTERM")).toBe(0);
  expect(await lab.install.json(["runner", "status"])).toMatchObject({ host: "lab", state: "stopped" });

  await lab.start(["runner"]);
  await muster.json(["hosts", "revoke", "lab"]);
  await expect.poll(() => isAlive(lab.processes().runner)).toBe(false);
  expect(await run("runner")).toMatchObject({ code: 1, stderr: expect.stringContaining("revoked") });
});

for (const signal of ["SIGKILL", "SIGSTOP"] as const) {
  test(`after ${signal} of a runner, its worker is gone before the card starts elsewhere`, async ({
    muster,
    addHost,
  }) => {
    const lab = await addHost("lab", "--lease", "15");
    await lab.lane("work", 'sleep 600 & echo "$$ $!" > "$SHARED/draft"; mv "$SHARED/draft" "$SHARED/pids"; wait');
    await lab.start();
    const { id } = await muster.addCard({ assignee: "work", review: false, max_retries: 1 });
    const file = join(muster.folder, "pids");
    await expect.poll(() => readIfPresent(file)).not.toBeNull();
    const workers = readFileSync(file, "utf8").trim().split(" ").map(Number).map(identify);
    expect(workers.filter(isAlive)).toHaveLength(2);

    const { runner, watchdog } = lab.processes();
    await killHard(watchdog);
    await expect.poll(() => isAlive(lab.processes().watchdog)).toBe(true);
    await muster.call("lanes.add", { name: "work", command: "echo Finished", finish_on_exit: true });
    process.kill(runner.pid, signal);
    try {
      await expect.poll(async () => (await muster.show(id)).runs[0].outcome).toBe("interrupted");
      expect(workers.filter(isAlive)).toEqual([]);
      await expect.poll(() => muster.status(id)).toBe("done");
    } finally {
      if (isAlive(runner)) process.kill(runner.pid, "SIGCONT");
    }
    expect((await muster.show(id)).runs.map((run) => run.host)).toEqual(["lab", "local"]);
  });
}
