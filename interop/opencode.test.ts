import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { testLane } from "./support/lane-suite";
import { opencode } from "./support/opencode";
import { createStage, inOrder, textOf, writeFiles } from "./support/stage";

testLane(opencode);

test("keeps the user's own rules, gets a skill in its prompt, and reports its cost", async () => {
  const folder = tempFolder();
  const script = inOrder(opencode.shell("touch forbidden"), opencode.shell("printenv OPENCODE_CONFIG_CONTENT > fine"), {
    tool: opencode.boardTool("kanban_complete"),
    input: { summary: "Finished." },
  });
  const own = `{ /* mine */ "permissions": [{ "action": "shell", "resource": "touch forbidden", "effect": "deny" }], }`;
  const stage = await createStage(opencode, script, { toolsets: ["terminal"], env: { OPENCODE_CONFIG_CONTENT: own } });
  writeFiles(stage.app.home.path("skills"), { "haiku/SKILL.md": "Count five, seven, five.\n" });
  const { id } = await stage.card({
    assignee: "coder",
    skills: ["haiku"],
    workspace_kind: "dir",
    workspace_path: folder,
  });
  await stage.dispatch();

  expect(await stage.run(id)).toMatchObject({ outcome: "completed", cost_usd: expect.any(Number) });
  expect(textOf(stage.requests()[0])).toContain("Count five, seven, five.");
  expect(["forbidden", "fine"].filter((name) => existsSync(join(folder, name)))).toEqual(["fine"]);
  const inherited = JSON.parse(readFileSync(join(folder, "fine"), "utf8"));
  expect(inherited).toMatchObject({ permissions: [{ effect: "deny" }], plugins: [] });
});
