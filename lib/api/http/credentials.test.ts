import { expect, test } from "vitest";
import { OPERATIONS } from "@/lib/api/operations";
import { STOPS_AT, sampleOf } from "@/lib/testing/http/samples";
import { brief, NAMES, startWalk } from "@/lib/testing/http/walk";
import { ANYONE, WHO_MAY } from "@/lib/testing/http/who-may";

test("every operation is in exactly one rule of who may call what", () => {
  const help = "Name each operation once in lib/testing/http/who-may.ts. See 'Add an operation' in CONTRIBUTING.md";
  expect(WHO_MAY.map(({ name }) => name).sort(), help).toEqual([...NAMES].sort());
});

test("each operation works for those whom the table names, and for nobody else", { tags: ["exhaustive"] }, async () => {
  const { call, live, dead, things } = await startWalk();
  const wrong: string[] = [];

  for (const name of NAMES) {
    const { who, rule } = WHO_MAY.find((row) => row.name === name) ?? {};
    if (!who) continue;
    for (const [caller, headers] of Object.entries({ ...live, ...dead })) {
      const answer = await call(name, sampleOf(name, things), headers);
      const may = who.includes(caller) || who.includes(ANYONE);
      const stop = STOPS_AT[name];
      const admitted = stop ? answer.body.includes(stop) : answer.status === 200;
      const refused = !admitted && (caller in dead ? [401] : [403, 404]).includes(answer.status);
      // A GET is not checked for its origin, so it must never write.
      const mayWrite = may && !OPERATIONS[name].route.startsWith("GET");
      if ((may ? admitted : refused) && (mayWrite || !answer.wrote)) continue;
      wrong.push(`${name}: ${caller} ${may ? "may" : "may not"} (${rule}), and got ${brief(answer)}`);
    }
  }

  expect(wrong, "A 400 or 409 for one who may means that testing/samples.ts needs a line").toEqual([]);
});

test("the routes that are no operations admit the same credentials", async () => {
  const { send, live, dead, things } = await startWalk();
  const rpc = (method: string, params: object) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const json = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const whoMay = (name: string) => WHO_MAY.find((row) => row.name === name)?.who ?? [];
  const byToken = (names: string[]) => names.filter((name) => name !== "cookie");
  const callers = { ...live, ...dead };
  const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "Hi" }] };
  const tool = (name: string, input: object) => rpc("tools/call", { name, arguments: input });
  const board = `?board=${things.board}`;
  const routes: [line: string, body: string | undefined, sign: "status" | "words" | "write", who: string[]][] = [
    ["GET /.well-known/agent-card.json", undefined, "status", Object.keys(callers)],
    ["GET /api/v1/openapi.json", undefined, "status", Object.keys(live)],
    ["GET /api/v1/events/stream", undefined, "status", whoMay("events.changes")],
    [`POST /api/hooks/jobs/${things.job}`, "{}", "write", []],
    [`POST /api/mcp${board}`, tool("kanban_show", { task_id: things.ready }), "words", byToken(whoMay("cards.show"))],
    [
      `POST /api/mcp${board}`,
      tool("kanban_comment", { task_id: things.ready, body: "Hi" }),
      "write",
      byToken(whoMay("cards.comment")),
    ],
    [`POST /api/a2a${board}`, rpc("GetTask", { id: things.inbound }), "words", byToken(whoMay("inbound.show"))],
    [
      `POST /api/a2a${board}`,
      rpc("SendMessage", { message, configuration: { returnImmediately: true } }),
      "write",
      byToken(whoMay("inbound.send")),
    ],
  ];

  for (const [line, body, sign, who] of routes) {
    const [method, path] = line.split(" ");
    const served: string[] = [];
    for (const [caller, headers] of Object.entries(callers)) {
      const answer = await send(method, path, { ...json, ...headers }, body);
      const signs = {
        status: answer.status === 200,
        words: answer.body.includes("Words of acme") || answer.body.includes("TASK_STATE_"),
        write: answer.wrote,
      };
      if (signs[sign]) served.push(caller);
      expect.soft(answer.status, `${line} as ${caller}`).toBeLessThan(500);
    }
    expect.soft(served.sort(), `${line} ${body ?? ""}`).toEqual([...who].sort());
  }
});
