import { type CallToolResult, type Tool as ListedTool, Server } from "@modelcontextprotocol/server";
import type { Client } from "@/lib/api/operations";
import { Refusal } from "@/lib/model/errors";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { VERSION } from "@/lib/model/version";
import type { Arguments } from "./arguments";
import { instructionsFor } from "./instructions";
import { noticesFor } from "./notices";
import { explainRefusal } from "./refusals";
import type { Caller, Tool } from "./tool";
import { TOOLS } from "./tools";

export interface Connection {
  client: Client;
  /** The board to use when a call names none, for a credential that sees several. */
  board?: string;
  toRefusal(error: unknown): Refusal;
}

/** The tools of one credential. The low-level server is used so that bad arguments reach our own refusals. */
export async function createServer({ client, board, toRefusal }: Connection, known?: Caller["self"]): Promise<Server> {
  const self = known ?? (await client.call("me.show", {}));
  const onlyBoard = self.boards?.length === 1 ? self.boards[0] : undefined;
  const caller: Caller = { client, self, board: onlyBoard ?? board ?? DEFAULT_BOARD };
  const tools = TOOLS.filter((tool) => tool.isListedFor(self));

  async function answer(name: string, given: Arguments): Promise<{ body: object; isError: boolean }> {
    try {
      const tool = tools.find((candidate) => candidate.name === name);
      if (!tool) throw notListed(name, tools);
      return { body: { ok: true, ...(await tool.call(caller, given)) }, isError: false };
    } catch (error) {
      return { body: explainRefusal(toRefusal(error), self), isError: true };
    }
  }

  const server = new Server(
    { name: "muster", version: VERSION },
    { capabilities: { tools: {} }, instructions: instructionsFor(self) },
  );
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(describe) }));
  server.setRequestHandler("tools/call", async ({ params }): Promise<CallToolResult> => {
    const { body, isError } = await answer(params.name, params.arguments ?? {});
    return { content: [{ type: "text", text: JSON.stringify({ ...body, ...(await noticesFor(caller)) }) }], isError };
  });
  return server;
}

function describe({ name, description, readOnly, inputSchema }: Tool): ListedTool {
  const schema = inputSchema() as ListedTool["inputSchema"];
  return { name, description, inputSchema: schema, annotations: { readOnlyHint: readOnly } };
}

function notListed(name: string, tools: Tool[]): Refusal {
  const offer = `Your tools are ${tools.map((tool) => tool.name).join(", ")}.`;
  return TOOLS.some((tool) => tool.name === name)
    ? new Refusal("forbidden", `This credential may not use ${name}. ${offer}`)
    : new Refusal("invalid", `There is no tool ${name}. ${offer}`);
}
