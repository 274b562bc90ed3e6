import type { JsonSchema } from "@/lib/api/http/input";
import { TOOLS } from "@/lib/api/mcp/tools";
import { ABOUT_CALLERS, nameCallers } from "./callers";
import { fieldsOf } from "./fields";
import { code, Lists, page, prose, table } from "./markdown";

const INTRODUCTION = `These are the tools that Muster serves over MCP, with the words that an agent reads. [MCP](mcp.md) says how to connect,
and how arguments and refusals are written. Every tool also takes \`board\` (string), which defaults to the caller's own.`;

const NARROWER = `A person is taken to be on every board here; one who is on a single board has no tool that spans boards. The fenced
token in an agent's environment sees the tools of its run, without those that end the run or keep it alive.`;

export function toolsPage(): string {
  const lists = new Lists();
  const rows = TOOLS.map(({ name, isListedFor }) => [`[${code(name)}](#${name})`, nameCallers(isListedFor)]);
  return page(
    "Tool reference",
    "the tools' definitions",
    [INTRODUCTION, "## Who sees which tool", ABOUT_CALLERS, NARROWER, table(["Tool", "Listed for"], rows)],
    "## The tools",
    TOOLS.map(({ name, description, readOnly, inputSchema }) => {
      const fields = fieldsOf(inputSchema() as JsonSchema).filter((field) => field.name !== "board");
      return [`### ${name}`, prose(description) + (readOnly ? " It only reads." : ""), lists.write(code(name), fields)];
    }),
  );
}
