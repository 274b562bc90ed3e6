// An ACP agent that takes its steps from $SHARED/script.json: one list for each prompt, counted over all its processes.
import { execSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk/unstable";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const JOURNAL = `${process.env.SHARED}/journal`;
const { prompts, forgetful, http = true } = JSON.parse(readFileSync(`${process.env.SHARED}/script.json`, "utf8"));
const record = (entry) => appendFileSync(JOURNAL, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const promptsSoFar = () => (existsSync(JOURNAL) ? readFileSync(JOURNAL, "utf8").split('"prompt":').length - 1 : 0);
const select = (category, values) => ({
  id: `its_${category}`,
  name: category,
  category,
  type: "select",
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});
const configOptions = [select("model", ["a/small", "a/large", "b/large"]), select("thought_level", ["low", "high"])];
const PERMISSION_OPTIONS = ["allow_always", "allow_once", "reject_always", "reject_once"];
const said = (text) => ({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const spent = (amount) => ({ sessionUpdate: "usage_update", used: 1, size: 2, cost: { amount, currency: "USD" } });
let onCancel;
let server;

async function callBoard(name, input) {
  const board = new Client({ name: "scripted-agent", version: "1" });
  const headers = Object.fromEntries(server.headers.map((header) => [header.name, header.value]));
  await board.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers } }));
  await board.callTool({ name, arguments: input });
  await board.close();
}

async function prompt({ params: { sessionId, prompt: blocks }, client }) {
  const steps = prompts[promptsSoFar()] ?? [];
  record({ prompt: blocks[0].text, sessionId });
  const send = (update) => client.notify("session/update", { sessionId, update });
  const cancelled = new Promise((resolve) => {
    onCancel = resolve;
  });
  const response = { stopReason: "end_turn" };
  for (const step of steps) {
    if (step.say) await send(said(step.say));
    if (step.update) await send(step.update);
    if (step.cost) await send(spent(step.cost));
    if (step.usage) response.usage = step.usage;
    if (step.board) await callBoard(step.board, step.input);
    if (step.shell) record({ output: execSync(`(${step.shell}) 2>&1; true`, { encoding: "utf8" }) });
    if (step.ask) {
      const options = (step.kinds ?? PERMISSION_OPTIONS).map((kind) => ({ kind, optionId: kind, name: kind }));
      const toolCall = { toolCallId: "asked", ...step.ask };
      const { outcome } = await client.request("session/request_permission", { sessionId, toolCall, options });
      record({ answer: outcome.optionId ?? outcome.outcome });
    }
    if (step.error) throw new RequestError(step.code ?? -32603, step.error);
    if (step.die) process.stderr.write(step.die, () => process.exit(3));
    if (step.die || step.awaitCancel) return cancelled;
  }
  return response;
}

agent({ name: "scripted-agent" })
  .onRequest("initialize", () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { loadSession: true, mcpCapabilities: { http } },
  }))
  .onRequest("session/new", ({ params }) => {
    [server] = params.mcpServers;
    record({ server });
    return { sessionId: `session-${process.pid}`, configOptions };
  })
  .onRequest("session/load", async ({ params: { sessionId, mcpServers }, client }) => {
    if (forgetful) throw new RequestError(-32002, "No such session");
    [server] = mcpServers;
    for (const update of [said("Replayed history"), spent(5)])
      await client.notify("session/update", { sessionId, update });
    return { configOptions };
  })
  .onRequest("session/set_config_option", ({ params: { configId, value } }) => {
    configOptions.find(({ id }) => id === configId).currentValue = value;
    record({ chosen: value });
    return { configOptions };
  })
  .onRequest("session/prompt", prompt)
  .onNotification("session/cancel", () => {
    record({ cancelled: true });
    onCancel({ stopReason: "cancelled" });
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
