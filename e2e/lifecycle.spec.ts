import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { bearer, expect, type Install, test } from "./support";
import { dumpDatabase } from "./support/database";
import { addLingeringLane, isAlive, killHard, webProcess, workersProcess } from "./support/processes";

const health = (muster: Install) =>
  fetch(`${muster.url}/api/health`).then(
    (response) => response.status,
    () => "no answer",
  );

/** The card was run again, and its first run counted for nothing. */
async function expectRerunAtNoCost(muster: Install, id: string) {
  await expect.poll(() => muster.status(id)).toBe("done");
  expect((await muster.show(id)).runs.map((run) => run.outcome)).toEqual(["interrupted", "completed"]);
}

test("up prints a link that makes the first admin, and then says how to get another", async ({ install }) => {
  mkdirSync(install.home);
  chmodSync(install.home, 0o755);
  await install.start();
  expect(await health(install)).toBe(200);
  expect(statSync(install.home).mode & 0o777).toBe(0o700);
  expect(install.setupLink).toContain(`${install.url}/sign-in/`);
  const token = install.setupLink?.split("/").at(-1) ?? "";
  expect(await install.call("sessions.redeemLink", { token })).toMatchObject({ first_admin: true });
  expect(await install.stop("SIGINT")).toBe(0);

  await install.start();
  expect(install.setupLink).toBeUndefined();
  expect(install.output).toContain("muster users link NAME");
});

test("health is 503 while there are no workers", async ({ install }) => {
  await install.start("web");
  expect(await health(install)).toBe(503);

  const pidfile = join(install.folder, "daemon.pid");
  const { child } = await install.background(["daemon", "--pidfile", pidfile], /running/);
  expect(await health(install)).toBe(200);
  expect(readFileSync(pidfile, "utf8")).toBe(`${child.pid}\n`);

  expect(await install.stop("SIGHUP", child)).toBe(0);
  expect(await health(install)).toBe(503);
  expect(existsSync(pidfile)).toBe(false);
});

test("a data folder that is already served is refused, and its server is left alone", async ({ muster }) => {
  expect(await muster.cli(["up", "--port", "0"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`already served at ${muster.url}`),
  });
  expect(await health(muster)).toBe(200);
});

for (const argv of [["up", "--port", "0"], ["daemon"]]) {
  test(`of three "${argv[0]}" that start at once, one runs and two are refused`, async ({ install }) => {
    const starts = await Promise.allSettled([1, 2, 3].map(() => install.background(argv, /running/)));
    expect(starts.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected", "rejected"]);
    expect(await install.cli(["daemon"])).toMatchObject({ code: 1, stderr: expect.stringContaining("is already") });
  });
}

test("a port that is taken is refused before any dispatcher starts", async ({ install }) => {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const { port } = other.address() as AddressInfo;
  const result = await install.cli(["up", "--port", String(port)]).finally(() => other.close());

  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${port} on 127.0.0.1 is in use`) });
  expect(dumpDatabase(install).Runner).toEqual([]);
});

test("a killed web server comes back on the same port", async ({ muster }) => {
  await killHard(webProcess(muster));
  await expect.poll(() => health(muster)).toBe(200);
  expect(isAlive(webProcess(muster))).toBe(true);
});

test("a killed workers process is started again, and sweeps what the old one left", async ({ muster }) => {
  const started = await addLingeringLane(muster);
  const { id } = await muster.addCard({ assignee: "lingering" });
  const tree = await started();
  await killHard(workersProcess(muster));

  await expectRerunAtNoCost(muster, id);
  expect(tree.filter(isAlive)).toEqual([]);
  expect(await health(muster)).toBe(200);
});

for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  test(`after ${signal} no process is left, and the card is queued again at no cost`, async ({ muster }) => {
    const started = await addLingeringLane(muster);
    const { id } = await muster.addCard({ assignee: "lingering" });
    const everything = [...(await started()), webProcess(muster), workersProcess(muster)];
    const stream = await fetch(`${muster.url}/api/v1/events/stream`, { headers: bearer(muster.ownerKey) });

    expect(await muster.stop(signal)).toBe(signal === "SIGTERM" ? 0 : null);
    // A stream that was cut off instead of closed would reject.
    expect(await stream.text()).toContain(": connected");
    await expect.poll(() => everything.filter(isAlive)).toEqual([]);
    expect(dumpDatabase(muster).Card).toMatchObject([
      { status: "ready", attempts: 0, failures: 0, currentRunId: null },
    ]);

    await muster.start();
    await expectRerunAtNoCost(muster, id);
  });
}

test("a hold survives its parent's success and a restart", async ({ muster }) => {
  await muster.call("lanes.add", { name: "echo", command: "echo Done", finish_on_exit: true });
  const parent = await muster.addCard();
  const child = { assignee: "echo", parents: [parent.id] };
  const blocked = await muster.addCard({ ...child, priority: 9, initial_status: "blocked", block_reason: "Not yet" });
  const draft = await muster.addCard({ ...child, priority: 9, triage: true });
  await muster.call("cards.complete", { id: parent.id, summary: "Done" });
  await muster.stop();
  await muster.start();

  const free = await muster.addCard(child);
  await expect.poll(() => muster.status(free.id)).toBe("done");
  expect(await muster.show(blocked.id)).toMatchObject({ task: { status: "blocked", started_at: null } });
  expect(await muster.show(draft.id)).toMatchObject({ task: { status: "triage", started_at: null } });
});

const MISHAPS: Record<string, (file: string) => void> = {
  "is damaged": (file) => writeFileSync(file, readFileSync(file).fill(0xa5, 8192)),
  "is empty": (file) => writeFileSync(file, ""),
  "is missing": (file) => rmSync(file),
};

for (const [problem, cause] of Object.entries(MISHAPS)) {
  test(`a database that ${problem} is refused untouched, and the backup that is named works`, async ({ install }) => {
    const { id } = await install.json(["create", "Keep me"]);
    const database = join(install.home, "muster.db");
    const backups = install.makeFolder("data/backups");
    const latest = join(backups, "20260302T000000000Z-format-1.db");
    for (const backup of [join(backups, "20260301T000000000Z-format-1.db"), latest]) copyFileSync(database, backup);
    cause(database);
    const content = () => (existsSync(database) ? readFileSync(database).toString("base64") : null);
    const before = content();

    const { code, stderr } = await install.cli(["up", "--port", "0"]);
    expect(code).toBe(1);
    expect(stderr).toContain(`The database ${database} ${problem}`);
    expect(stderr).toContain(`The latest backup is ${latest}`);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(content()).toBe(before);

    for (const suffix of ["", "-wal", "-shm"]) rmSync(database + suffix, { force: true });
    copyFileSync(latest, database);
    await install.start();
    expect((await install.show(id)).task.title).toBe("Keep me");
  });
}
