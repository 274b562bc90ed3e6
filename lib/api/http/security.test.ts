import { get } from "node:http";
import { expect, test } from "vitest";
import { writeServerRecord } from "@/lib/platform/system/server-record";
import { servedWorld } from "@/lib/testing/served";
import { createWorld } from "@/lib/testing/world";
import { handleRequest } from "./handler";
import { ROUTES } from "./routes";

test("no credential, no access, on loopback too", async () => {
  const { send } = await servedWorld();
  const lines = ROUTES.map(({ method, path }) => `${method} ${path.replace(/\{\w+\}/g, "1")}`);
  const open: string[] = [];

  for (const line of [...lines, "GET /openapi.json", "GET /events/stream", "POST /operations/users.add"]) {
    if ((await send(line, undefined, {})).status !== 401) open.push(line);
  }

  expect(open).toEqual(["POST /sessions", "POST /sessions/link"]);
});

test("a cookie writes only from Muster's own pages, and never stands in for a bad token", async () => {
  const world = await servedWorld();
  const cookie = `muster_session=${(await world.person("mem", "member")).token}`;

  for (const [headers, status] of [
    [{ origin: world.url }, 200],
    [{ "sec-fetch-site": "same-origin" }, 200],
    [{ origin: "https://elsewhere.example" }, 403],
    [{ origin: "http://127.0.0.1:1" }, 403],
    [{ origin: "null" }, 403],
    [{ "sec-fetch-site": "same-site" }, 403],
    [{ authorization: "Bearer wrong" }, 401],
    [{ authorization: "Bearer" }, 401],
  ] as const) {
    const response = await world.send("POST /boards/default/cards", { title: "New" }, { cookie, ...headers });
    expect(response.status, JSON.stringify(headers)).toBe(status);
  }
});

test("only a local name, an address or the public URL's name is answered", async () => {
  const { url, app } = await servedWorld();
  writeServerRecord(app.home, { pid: process.pid, birth: null, url, public_url: "https://board.example" });
  const statusFor = (host: string) =>
    new Promise((resolve, reject) => {
      const headers = { host, authorization: `Bearer ${app.ownerKey}` };
      get(`${url}/api/v1/me`, { headers }, (response) => resolve(response.resume().statusCode)).on("error", reject);
    });

  const hosts = ["localhost:4180", "[::1]:4180", "board.example", "elsewhere.example", "localhost.elsewhere.example"];

  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 200, 200, 403, 403]);
});

async function signingIn() {
  const world = createWorld();
  await (await world.person("mem", "member")).call("me.update", { password: "the right one" });
  async function signIn(password: string, from: string, name: unknown = "mem", path = "/sessions") {
    const headers = { host: "localhost", "x-forwarded-for": from };
    const sent = { method: "POST", headers, body: JSON.stringify({ name, password }) };
    return (await handleRequest(world.app, new Request(`http://localhost/api/v1${path}`, sent))).status;
  }
  const failures = await Promise.all(Array.from({ length: 10 }, () => signIn("a guess", "192.0.2.1")));
  expect(failures).toEqual(Array(10).fill(401));
  return { clock: world.clock, signIn };
}

test("after a stranger's failed sign-ins the right password works, and further guesses wait their turn", async () => {
  const { clock, signIn } = await signingIn();
  expect(await signIn("the right one", "192.0.2.1")).toBe(200);

  for (const seconds of [1, 1, 2, 4, 8]) {
    const guess = signIn("a guess", "192.0.2.1");
    await clock.elapse(seconds);
    expect(await guess).toBe(401);
  }
  const waiting = signIn("a guess", "192.0.2.1");
  await clock.timerIn(16);
  for (const path of ["/sessions/", "/operations/sessions.signIn"])
    expect(await signIn("a guess", "192.0.2.1", " MEM", path)).toBe(429);
  expect([await signIn("x", "192.0.2.1", "other"), await signIn("x", "192.0.2.1", { toString: 1 })]).toEqual([
    401, 400,
  ]);

  // The owner is not behind the stranger's long wait, and a new address gains a guesser no more than this.
  const owner = signIn("the right one", "192.0.2.2");
  await clock.elapse(2);
  expect(await owner).toBe(200);
  clock.advance(14);
  expect(await waiting).toBe(401);
});
