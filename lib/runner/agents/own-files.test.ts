import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { withMcpFile } from "./mcp-file";
import { layOutScript } from "./script-file";

const MCP = { url: "http://127.0.0.1/api/mcp", token: "made-up" };

test("an agent's files are written into its run's folder, and never through a link in that folder's place", async () => {
  const [own, link] = [tempFolder(), join(tempFolder(), "own")];
  symlinkSync(own, link);
  expect(() => layOutScript(link, "index.js", "code")).toThrow("leads out of");
  await expect(withMcpFile(join(link, "mcp.json"), MCP, async () => {})).rejects.toThrow("leads out of");

  let seen = "";
  await withMcpFile(join(own, "mcp.json"), MCP, async () => {
    seen = readFileSync(join(own, "mcp.json"), "utf8");
  });
  expect([seen, readdirSync(own)]).toEqual([expect.stringContaining("Bearer made-up"), []]);
  expect(readFileSync(layOutScript(own, "index.js", "code"), "utf8")).toBe("code");
});
