import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";

test.each([true, false])("with no token it is the owner, and with one its holder (server: %s)", async (server) => {
  const { json, muster, person, url } = await createCli({ server });
  expect(await json(["whoami"])).toMatchObject({ kind: "owner", url: url || null });
  const env = { MUSTER_TOKEN: (await person("reader", "viewer")).token };
  expect(await json(["whoami"], { env })).toMatchObject({ kind: "person", name: "reader" });
  expect((await muster(["create", "x"], { env })).stderr).toMatch(/reader may not/);
  expect(await muster(["list"], { env: { MUSTER_TOKEN: "wrong" } })).toMatchObject({ code: 1, stdout: "" });
});

test("half a credential is never the owner", async () => {
  const { muster, url } = await createCli();
  for (const env of [{ MUSTER_URL: url }, { MUSTER_URL: url, MUSTER_TOKEN: "" }, { MUSTER_TOKEN: " " }]) {
    expect(await muster(["list"], { env })).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/MUSTER_TOKEN/),
    });
  }
});

test("any trace of a worker rules out the owner", async () => {
  const { muster } = await createCli();
  const traces = ["MUSTER_CARD", "MUSTER_RUN_ID", "MUSTER_RUN_MARKER", "MUSTER_WORKER", "MUSTER_WORKSPACE"];
  for (const invocation of [{ underWorker: true }, ...traces.map((name) => ({ env: { [name]: "" } }))]) {
    expect(await muster(["list"], invocation)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Inside a worker/),
    });
  }
  expect((await muster(["boards", "switch", "default"], { underWorker: true })).code).toBe(1);
});

test("a worker with a token but no server does not open the database", async () => {
  const { muster, card, claim, folder } = await createCli({ server: false });
  const { token } = await claim((await card()).id);
  expect((await muster(["list"], { env: { MUSTER_TOKEN: token }, underWorker: true })).stderr).toMatch(/no server/);
  const elsewhere = join(folder, "unused");
  expect((await muster(["list"], { env: { MUSTER_TOKEN: token, MUSTER_HOME: elsewhere } })).code).toBe(1);
  expect(existsSync(elsewhere)).toBe(false);
});

test.each(["up", "web", "daemon", "dispatch"])("%s is the owner's alone", async (verb) => {
  const { muster, url } = await createCli();
  expect((await muster([verb], { env: { MUSTER_URL: url } })).stderr).toMatch(/Unset MUSTER_URL/);
  expect((await muster([verb], { env: { MUSTER_TOKEN: "t" } })).code).toBe(1);
  expect((await muster([verb], { underWorker: true })).stderr).toMatch(/A worker may not/);
});

test("a worker may leave out its card's id, and its run id guards that card only", async () => {
  const { json, muster, card, claim, show, url } = await createCli();
  const [own, other] = [(await card()).id, (await card()).id];
  const { token, runId } = await claim(own);
  const env = { MUSTER_URL: url, MUSTER_TOKEN: token, MUSTER_CARD: own, MUSTER_RUN_ID: `${runId}` };
  await json(["comment", "about", "mine"], { env });
  await json(["comment", other, "about yours"], { env });
  expect((await show(other)).comments).toMatchObject([{ body: "about yours" }]);
  expect((await muster(["complete", other], { env })).stderr).toMatch(/may not hand off/);
  expect((await muster(["heartbeat"], { env: { ...env, MUSTER_RUN_ID: "99" } })).stderr).toMatch(/not the open run/);
  await json(["block", "which", "key?"], { env });
  expect((await show(own)).comments.map(({ body }) => body)).toEqual(["about mine", "which key?"]);
});
