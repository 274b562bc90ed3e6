import { request } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { connectMcp, mcpOverHttp } from "@/lib/testing/mcp";
import { servedWorld } from "@/lib/testing/served";
import { downloadText } from "@/lib/testing/staging";
import { createWorld, tempFolder } from "@/lib/testing/world";

const overStdio = (env: Record<string, string>) =>
  connectMcp(new StdioClientTransport({ command: process.execPath, args: ["dist/muster.mjs", "mcp"], env }));

const TRANSPORTS = {
  http: mcpOverHttp,
  stdio: (url: string, token: string) => overStdio({ MUSTER_HOME: tempFolder(), MUSTER_URL: url, MUSTER_TOKEN: token }),
};

describe.each(Object.entries(TRANSPORTS))("the older client over %s", (_name, connect) => {
  test("works a card from its parent's hand-off to its own", async () => {
    const world = await servedWorld();
    const parent = await world.card();
    await world.owner.call("cards.complete", { id: parent.id, summary: "The schema is in place" });
    const { id } = await world.card({ parents: [parent.id] });
    const agent = await connect(world.url, (await world.claim(id)).token);

    expect(agent.client.getInstructions()).toContain("kanban_complete");
    expect(await agent.names()).toContain("kanban_show");
    expect((await agent.call("kanban_show")).worker_context).toContain("The schema is in place");
    await world.owner.call("cards.comment", { id, body: "Use UTC" });
    expect((await agent.call("kanban_heartbeat")).new_comments).toMatchObject([{ body: "Use UTC" }]);
    const file = await agent.call("kanban_attach", { filename: "a.txt", content_base64: btoa("hello") });
    expect(await downloadText(world.owner, file.id)).toBe("hello");
    expect(await agent.call("kanban_complete", { task_id: parent.id, summary: "x" })).toMatchObject({ isError: true });
    expect(await agent.call("kanban_complete", { summary: "Done" })).toMatchObject({ isError: false, status: "done" });
    expect(await world.status(id)).toBe("done");
  });
});

test("stdio with no server and no token acts as the owner", async () => {
  const world = createWorld();
  const agent = await overStdio(world.env);
  const { task_id } = await agent.call("kanban_create", { title: "Plan", assignee: "writer" });
  expect((await world.show(task_id)).task.created_by).toBe("owner");
});

test("stdio never falls back to the owner inside a worker, and says why a token fails", async () => {
  const cli = await createCli();
  expect((await cli.muster(["mcp"], { underWorker: true })).stderr).toContain("never acts as the owner");
  const unknown = await cli.muster(["mcp"], { env: { MUSTER_TOKEN: "wrong" } });
  expect(unknown).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("not known") });
  expect((await cli.muster(["mcp"])).code).toBe(0);
});

test.each(["auto", "legacy"] as const)("the current client works over HTTP, negotiating %s", async (mode) => {
  const world = await servedWorld();
  const { id } = await world.card();
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization: `Bearer ${(await world.claim(id)).token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", world.url), { requestInit }));
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("kanban_block");
  await client.callTool({ name: "kanban_block", arguments: { reason: "Which region?" } });
  expect(await world.status(id)).toBe("blocked");
});

test("HTTP takes a bearer token only, from no foreign origin or host", async () => {
  const { url, app } = await servedWorld();
  const statusWith = (headers: Record<string, string>) =>
    new Promise((resolve) => {
      const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      request(`${url}/api/mcp`, { method: "POST", headers: { ...usual, ...headers } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }));
    });
  const authorization = `Bearer ${app.ownerKey}`;
  expect(await statusWith({ authorization })).toBe(200);
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: "Bearer wrong" })).toBe(401);
  expect(await statusWith({ cookie: `muster_session=${app.ownerKey}` })).toBe(401);
  expect(await statusWith({ authorization, origin: "https://other.example" })).toBe(403);
  expect(await statusWith({ authorization, host: "other.example" })).toBe(403);
});
