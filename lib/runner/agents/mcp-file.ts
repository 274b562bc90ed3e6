import { closeSync, fchownSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Turn } from "@/lib/runner/driver";
import { MCP_SERVER } from "./preset";

/**
 * Holds the board's MCP server, with its token, in a file that only the worker's user can read, and only while
 * `start` lasts: the file is gone before the agent's first prompt, and so before its first command.
 */
export async function withMcpFile(
  path: string,
  { url, token }: Turn["mcp"],
  start: () => Promise<void>,
): Promise<void> {
  const server = { type: "http", url, headers: { Authorization: `Bearer ${token}` } };
  // The folder may be another user's, so the file must be new: a link left in its place is never followed.
  const file = openSync(path, "wx", 0o600);
  try {
    const { uid, gid } = statSync(dirname(path));
    if (uid !== process.getuid?.()) fchownSync(file, uid, gid);
    writeFileSync(file, JSON.stringify({ mcpServers: { [MCP_SERVER]: server } }));
    await start();
  } finally {
    closeSync(file);
    rmSync(path, { force: true });
  }
}
