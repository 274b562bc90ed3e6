import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { servedWorld } from "@/lib/testing/served";

async function hooked() {
  const world = await servedWorld();
  const input = { board: "default", schedule: "1h", card: { title: "Deploy" }, confirm: true };
  const { id: job } = await world.owner.call("jobs.create", input);
  const secret = String((await world.owner.call("jobs.setWebhook", { job, enabled: true })).secret);
  async function post(headers: Record<string, string>, body = "hello", to = job) {
    const response = await fetch(`${world.url}/api/hooks/jobs/${to}`, { method: "POST", headers, body });
    return { code: response.status, ...(await response.json()) };
  }
  function signed(id: string, ageSeconds = 0) {
    const at = new Date(world.clock.now().getTime() - ageSeconds * 1000);
    const signature = `v1,older ${new Webhook(secret).sign(id, at, "hello")}`;
    return { "webhook-id": id, "webhook-timestamp": String(at.getTime() / 1000), "webhook-signature": signature };
  }
  return { ...world, job, secret, post, signed, firings: () => world.owner.call("jobs.firings", { job }) };
}

test("a signed request fires once, with its body as context", async () => {
  const { post, signed, app } = await hooked();
  const answers = await Promise.all([post(signed("a")), post(signed("a"))]);
  expect(answers.map(({ code, status }) => `${code} ${status}`).sort()).toEqual(["202 fired", "202 repeat"]);
  expect(await app.database.read((db) => db.firing.findMany())).toMatchObject([
    { trigger: "webhook", context: "hello" },
  ]);
});

test("takes GitHub's signature, and fires nothing for its ping", async () => {
  const { post, secret } = await hooked();
  const signature = `sha256=${createHmac("sha256", secret).update("hello").digest("hex")}`;
  const headers = { "x-hub-signature-256": signature, "x-github-delivery": "d1" };
  expect((await post({ ...headers, "x-github-event": "ping" })).status).toBe("idle");
  expect((await post(headers)).status).toBe("fired");
  expect((await post(headers)).status).toBe("repeat");
  expect((await post(headers, "changed")).code).toBe(401);
});

test("a GitHub request that is sent again fires nothing, whatever its unsigned headers say", async () => {
  const { post, secret, firings } = await hooked();
  const send = (body: string, headers: Record<string, string>) => {
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    return post({ "x-hub-signature-256": signature, "x-github-event": "push", ...headers }, body);
  };
  const { firing_id } = await send("push 1", { "x-github-delivery": "d1" });
  for (const headers of [{ "x-github-delivery": "d2" }, { "x-request-id": "r1" }, {}] as Record<string, string>[])
    expect(await send("push 1", headers)).toMatchObject({ status: "repeat", firing_id });
  expect((await send('{"zen": "Be calm.", "hook_id": 1}', {})).status).toBe("idle");
  expect(await firings()).toHaveLength(1);

  await Promise.all(Array.from({ length: 120 }, () => send("push 1", {})));
  expect((await send("push 2", { "x-github-delivery": "d1" })).status).toBe("fired");
});

test("an unknown job, a wrong signature, a stale one and a replaced secret answer alike", async () => {
  const { post, signed, owner, job, firings } = await hooked();
  const refusal = await post(signed("a"), "hello", "000000000000");
  expect(refusal.code).toBe(401);
  for (const headers of [{}, signed("a", 301), signed("a", -301), { ...signed("a"), "webhook-id": "b" }]) {
    expect(await post(headers)).toEqual(refusal);
  }
  for (const enabled of [true, false]) {
    await owner.call("jobs.setWebhook", { job, enabled });
    expect(await post(signed("a"))).toEqual(refusal);
  }
  expect(await firings()).toEqual([]);
});

test("a paused job stays idle, and says so", async () => {
  const { post, signed, owner, job, firings } = await hooked();
  await owner.call("jobs.pause", { job });
  expect(await post(signed("a"))).toMatchObject({
    code: 202,
    status: "idle",
    reason: expect.stringContaining("paused"),
  });
  expect(await firings()).toEqual([]);
});

test("limits the body and the rate, and unsigned requests cost a real sender nothing", async () => {
  const { post, signed } = await hooked();
  expect((await post(signed("a"), "x".repeat(256 * 1024 + 1))).code).toBe(413);
  await Promise.all(Array.from({ length: 120 }, () => post({})));
  expect((await post({})).code).toBe(429);
  expect((await post(signed("a"))).status).toBe("fired");
});

test("a member gets no secret", async () => {
  const { person, job } = await hooked();
  const asked = (await person("mia", "member")).call("jobs.setWebhook", { job, enabled: true });
  await expect(asked).rejects.toMatchObject({ code: "forbidden" });
});
