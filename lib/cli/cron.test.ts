import { Readable, Writable } from "node:stream";
import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { run } from "./run";

const CREATE = ["cron", "add", "weekdays at 9am", "--name", "report", "--card", "Report {date}", "--tz", "UTC"];

test("previews with no data folder", async () => {
  const { json, muster } = await createCli({ server: false });
  const argv = ["cron", "preview", "30 2 * * *", "--tz", "Europe/Berlin", "--from", "2027-10-30T12:00:00Z"];
  expect(await json([...argv, "--count", "2"], { env: { MUSTER_HOME: "/dev/null/none" } })).toEqual([
    "2027-10-31T00:30:00.000Z",
    "2027-11-01T01:30:00.000Z",
  ]);
  expect(await muster(["cron", "preview", "1h", "--from", "soon"])).toMatchObject({ code: 2 });
});

test("with no terminal and no --yes, a job waits", async () => {
  const { json, muster } = await createCli();
  expect((await muster(CREATE)).stdout).toMatch(/Every weekday at 09:00 \(UTC\).*muster cron confirm \w+/s);
  expect((await muster(["cron", "confirm", "report"])).code).toBe(2);
  expect(await json(["cron", "status"])).toMatchObject({ counts: { pending: 1, scheduled: 0 } });
  expect((await json(["cron", "confirm", "report", "--yes"])).state).toBe("scheduled");
});

test.each([
  ["y\n", ["scheduled"]],
  ["\n", []],
  ["", []],
])("on a terminal, the answer %j leaves %j", async (answer, states) => {
  const { env, clock, folder, owner } = await createCli();
  const stdin = Object.assign(Readable.from([answer]), { isTTY: true });
  const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
  const process = {
    cwd: () => folder,
    descendsFromWorker: () => false,
    interruption: () => new AbortController().signal,
  };
  await run(CREATE, { ...process, env, clock, stdin: () => stdin, stdout: sink, stderr: sink });
  expect((await owner.call("jobs.list", {})).map((job) => job.state)).toEqual(states);
});

test("edits a template in part, runs, pauses and removes", async () => {
  const { json, muster } = await createCli();
  await json([...CREATE, "--priority", "3", "--model", "big", "--yes"]);
  const edited = await json([
    "cron",
    "edit",
    "report",
    "--body",
    "Be brief",
    "--model",
    "none",
    "--window",
    "1h",
    "-y",
  ]);
  expect(edited).toMatchObject({ state: "scheduled", model: null, window_seconds: 3600 });
  expect(edited.card).toEqual({ title: "Report {date}", priority: 3, body: "Be brief" });
  expect((await muster(["cron", "edit", "report"])).code).toBe(2);
  expect((await muster(["cron", "run", "report", "--wait"])).stderr).toContain("No scheduler");
  const [{ id }] = await json(["cron", "runs", "report"]);
  expect(await json(["cron", "output", "report", String(id)])).toMatchObject({ trigger: "manual", state: "queued" });
  expect((await json(["cron", "webhook", "report"])).secret).toMatch(/^whsec_/);
  expect((await json(["cron", "pause", "report"])).state).toBe("paused");
  expect((await json(["cron", "resume", "report"])).state).toBe("scheduled");
  expect((await json(["cron", "defaults", "--model", "small"])).model).toBe("small");
  await json(["cron", "rm", "report"]);
  expect(await json(["cron"])).toEqual([]);
});
