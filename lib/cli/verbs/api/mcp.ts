import type { Command } from "@commander-js/extra-typings";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { verb } from "../../program";
import type { Session } from "../../session";

export function mcpVerb(program: Command, session: Session): void {
  verb(program, "mcp", "Serve the board's tools to an agent, as MCP on standard input and output").action(async () => {
    const { client } = await session.connection();
    // Imported on demand, so that other verbs start without the SDK and the engine.
    const { serveMcpStdio } = await import("@/lib/api/mcp");
    const toRefusal = (error: unknown): Refusal =>
      isRefusal(error) ? error : new Refusal("internal", messageOf(error));
    await serveMcpStdio({ client, board: session.board, toRefusal }, session.io.stdin(), session.io.stdout);
  });
}
