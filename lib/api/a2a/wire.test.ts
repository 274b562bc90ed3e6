import { expect, onTestFinished, test } from "vitest";
import { serveApi } from "@/lib/api/http";
import { SESSION_COOKIE } from "@/lib/api/http/security";
import { LIMITS } from "@/lib/model/limits";
import { STREAM_PING_MS } from "@/lib/model/time";
import { downloadText } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

async function setUp() {
  const world = createWorld();
  const { url, close } = await serveApi(world.app);
  onTestFinished(close);
  const member = await world.person("peer", "member");
  const authorization = `Bearer ${member.token}`;
  const post = (body: BodyInit, headers: Record<string, string> = { authorization }) =>
    fetch(`${url}/api/a2a`, { method: "POST", headers, body });
  const call = (method: string, params: unknown, version?: string) =>
    post(JSON.stringify({ jsonrpc: "2.0", id: 7, method, params }), {
      authorization,
      ...(version && { "a2a-version": version }),
    });
  const rpc = async (...request: Parameters<typeof call>) => (await call(...request)).json();
  return { ...world, url, member, post, call, rpc, count: async () => (await member.call("inbound.list", {})).total };
}

const current = (parts: object[] = [{ text: "Hi" }], more = {}) => ({
  message: { messageId: "m", role: "ROLE_USER", parts, ...more },
  configuration: { returnImmediately: true },
});
const old = (parts: object[] = [{ kind: "text", text: "Hi" }], more = {}) => ({
  message: { kind: "message", messageId: "m", role: "user", parts, ...more },
  configuration: { blocking: false },
});
const failure = (code: number, words: string) => ({ error: { code, message: expect.stringContaining(words) } });

test("the agent card needs no credential, and is the same whatever the install holds", async () => {
  const { url, owner } = await setUp();
  const read = async () => (await fetch(`${url}/.well-known/agent-card.json`)).text();
  const before = await read();

  await owner.call("boards.create", { slug: "lab" });
  await owner.call("lanes.add", { name: "desk", kind: "manual" });
  await owner.call("users.add", { name: "chief", roles: ["admin"] });

  expect(await read()).toBe(before);
  expect(JSON.parse(before)).toMatchObject({ url: `${url}/api/a2a`, skills: [{ id: "request-work" }] });
});

test("without a header the method picks the dialect, and a header's patch number does not count", async () => {
  const { rpc } = await setUp();

  const { result } = await rpc("SendMessage", current());
  const { id } = result.task;

  expect(result.task.status.state).toBe("TASK_STATE_SUBMITTED");
  expect((await rpc("message/send", old())).result).toMatchObject({ kind: "task", id, status: { state: "submitted" } });
  expect(await rpc("GetTask", { id }, "1.0.0")).toMatchObject({ id: 7, result: { id } });
  expect(await rpc("tasks/get", { id }, "0.3.0")).toMatchObject({ id: 7, result: { id } });
});

test("a body that is not wholly of its method's dialect is refused in plain words, and makes nothing", async () => {
  const { rpc, count } = await setUp();
  const file = { kind: "file", file: { bytes: "YQ==" } };
  const deep = JSON.parse(`${"[".repeat(40)}${"]".repeat(40)}`);
  const cases: [method: string, params: unknown, words: string][] = [
    ["SendMessage", old(), 'This is an A2A 0.3 message (its role is "user"), but SendMessage belongs to A2A 1.0'],
    ["SendMessage", current([{ text: "Hi" }, file]), "Send it to message/send"],
    ["message/send", current(), 'This is an A2A 1.0 message (its role is "ROLE_USER")'],
    ["message/send", old([{ raw: "YQ==" }]), "Send it to SendMessage"],
    ["message/send", old([{ text: "Hi" }]), "must be text, data or file"],
    ["SendMessage", { ...current(), configuration: { blocking: false } }, "blocking"],
    ["message/send", { ...old(), configuration: { returnImmediately: true } }, "returnImmediately"],
    ["SendMessage", current([{ file: file.file }]), "file"],
    ["SendMessage", current([{ text: "Hi", raw: "YQ==" }]), "exactly one of"],
    ["SendMessage", current([{ raw: "not base64!" }]), "base64"],
    ["message/send", old([{ kind: "file", file: { bytes: "YQ==YQ==" } }]), "base64"],
    ["SendMessage", current([{ data: deep }]), "nested deeper"],
    ["SendMessage", current([]), "must not be empty"],
    ["SendMessage", current([{ text: " " }]), "no text and no file"],
    ["SendMessage", current([{ text: "x".repeat(LIMITS.bodyBytes + 1) }]), "over the limit"],
    ["SendMessage", current(undefined, { role: "ROLE_AGENT" }), "must be ROLE_USER"],
    ["SendMessage", current(undefined, { messageId: undefined }), "messageId"],
    ["SendMessage", current(undefined, { metadata: { priority: "high" } }), "priority"],
    ["SendMessage", undefined, "message"],
  ];

  for (const [method, params, words] of cases) {
    expect(await rpc(method, params), words).toMatchObject({ id: 7, ...failure(-32602, words) });
  }
  expect(await count()).toBe(0);
});

test("each other fault has the protocol's own code", async () => {
  const { rpc, post, call, owner } = await setUp();
  const raw = async (body: BodyInit) => (await post(body)).json();
  const { id } = (await rpc("SendMessage", current())).result.task;
  await owner.call("cards.complete", { id });
  const pushed = { ...old(), configuration: { pushNotificationConfig: { url: "https://example.com" } } };

  expect(await raw("{")).toMatchObject(failure(-32700, "not JSON"));
  expect(await raw(Buffer.from([0x22, 0xff, 0x22]))).toMatchObject(failure(-32700, "UTF-8"));
  expect(await raw("[]")).toMatchObject(failure(-32600, "not one JSON-RPC 2.0 request"));
  expect(await rpc("constructor", {})).toMatchObject(failure(-32601, "no method"));
  expect(await rpc("message/send", old(), "1.0")).toMatchObject(failure(-32601, "is a method of A2A 0.3"));
  expect(await rpc("GetTask", { id }, "2.0")).toMatchObject(failure(-32009, "speaks A2A 1.0 and 0.3"));
  expect(await rpc("GetTask", { id: "t_00000000" })).toMatchObject(failure(-32001, "t_00000000"));
  expect(await rpc("tasks/get", { id: "t_00000000" })).toMatchObject(failure(-32001, "t_00000000"));
  expect(await rpc("CancelTask", { id })).toMatchObject(failure(-32002, "is done"));
  expect(await rpc("tasks/cancel", { id })).toMatchObject(failure(-32002, "is done"));
  const late = old(undefined, { messageId: "late", taskId: id });
  expect(await rpc("message/send", late)).toMatchObject(failure(-32004, "takes no more messages"));
  expect(await rpc("message/send", pushed)).toMatchObject(failure(-32003, "no push"));
  expect(await rpc("GetTaskPushNotificationConfig", { id })).toMatchObject(failure(-32003, "no push"));
  expect(await (await call("SendStreamingMessage", old())).text()).toContain("This is an A2A 0.3 message");
});

test("only a bearer token is let in, from no other site, with a body within the limit", async () => {
  const { post, member, count } = await setUp();
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: current() });
  const foreign = { authorization: `Bearer ${member.token}`, origin: "https://example.com" };

  const bare = await post(body, {});

  expect([bare.status, bare.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
  expect(await bare.json()).toMatchObject(failure(-32000, "Send a bearer token"));
  expect((await post(body, { cookie: `${SESSION_COOKIE}=${member.token}` })).status).toBe(401);
  expect((await post(body, foreign)).status).toBe(403);
  expect((await post(body.padEnd(LIMITS.requestBytes + 1))).status).toBe(413);
  expect(await count()).toBe(0);
});

test("text or data with a file name is a file", async () => {
  const { rpc, owner, show } = await setUp();
  const parts = [
    { text: "# Plan", filename: "plan.md" },
    { data: [1], filename: "rows.json" },
  ];

  const { id } = (await rpc("SendMessage", current(parts))).result.task;

  expect((await show(id)).task).toMatchObject({ title: "See plan.md, rows.json", body: null });
  const files = await owner.call("attachments.list", { id });
  expect(await Promise.all(files.map((file) => downloadText(owner, file.id)))).toEqual(["# Plan", "[\n  1\n]"]);
});

test("a task's history has the caller's own messages, and the questions that they answered", async () => {
  const { rpc, claim, owner } = await setUp();
  const { id } = (await rpc("SendMessage", current([{ text: "x".repeat(5000) }]))).result.task;
  await (await claim(id)).call("cards.block", { id, kind: "needs_input", reason: "Which?" });
  await rpc("SendMessage", current([{ raw: "YQ==" }], { messageId: "answer", taskId: id }));
  await owner.call("inbound.send", { id, message_id: "another's", text: "Hurry" });
  const history = async (method: string, historyLength?: number) =>
    (await rpc(method, { id, historyLength })).result.history ?? [];

  expect(await history("GetTask")).toMatchObject([
    { messageId: "m", role: "ROLE_USER", parts: [{ text: `${"x".repeat(999)}…` }] },
    { role: "ROLE_AGENT", parts: [{ text: "Which?" }] },
    { messageId: "answer", role: "ROLE_USER", parts: [{ text: "See file-1.bin" }] },
  ]);
  expect(await history("tasks/get")).toHaveLength(3);
  expect(await history("tasks/get", 1)).toMatchObject([{ kind: "message", messageId: "answer", role: "user" }]);
  expect(await history("GetTask", 0)).toEqual([]);
  expect((await rpc("ListTasks", { historyLength: 9 })).result.tasks[0].history).toHaveLength(3);
});

test("a quiet stream is pinged", async () => {
  const { call, clock } = await setUp();
  const reader = (await call("SendStreamingMessage", current())).body?.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader?.read())?.value).toContain("TASK_STATE_SUBMITTED");

  await clock.elapse(STREAM_PING_MS / 1000);

  expect((await reader?.read())?.value).toBe(": ping\n\n");
  await reader?.cancel();
});
