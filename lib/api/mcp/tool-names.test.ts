import { expect, test } from "vitest";
import { TOOL_PREFIXES } from "@/lib/model/tool-names";
import { TOOLS } from "./tools";

test("every tool has a name by which an agent's lane knows it for the board's", () => {
  const names = TOOLS.map(({ name }) => name);

  expect(names.filter((name) => !TOOL_PREFIXES.some((prefix) => name.startsWith(prefix)))).toEqual([]);
});
