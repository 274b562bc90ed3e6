import { closeSync, fchownSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { holdFolder } from "@/lib/platform/system/bounds";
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
  // The folder is the worker's, so the file must be new: a link left in the place of either is never followed.
  const folder = holdFolder({ root: dirname(path) }, dirname(path));
  const held = join(folder.path, basename(path));
  let file: number | undefined;
  try {
    file = openSync(held, "wx", 0o600);
    const { uid, gid } = statSync(folder.path);
    if (uid !== process.getuid?.()) fchownSync(file, uid, gid);
    writeFileSync(file, JSON.stringify({ mcpServers: { [MCP_SERVER]: server } }));
    await start();
  } finally {
    if (file !== undefined) {
      closeSync(file);
      rmSync(held, { force: true });
    }
    folder.release();
  }
}
