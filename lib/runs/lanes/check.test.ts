import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";

test.each([
  ["--kind acp", "needs a command"],
  ["--kind plugin", "needs a plugin"],
  ["--kind claude --command claude", "takes no command"],
  ["--kind codex --profile work", "takes no profile"],
  ["--kind acp --command agent --toolsets read", "takes no toolsets"],
  ["--kind codex --toolsets read,edit", "need terminal"],
  ["--kind codex --toolsets none", "must be deny"],
  ["--kind manual --run-as nobody", "takes no run_as"],
  ["--kind hermes --hermes-aliases", "takes no hermes_aliases"],
  ["--kind opencode --toolsets browser", 'no toolset "browser"'],
])("lanes add %s is refused", async (flags, cause) => {
  const { muster } = await createCli();
  const { code, stderr } = await muster(["lanes", "add", "w", ...flags.split(" ")]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test("an agent's settings are set and cleared", async () => {
  const { json } = await createCli();
  const settings = async (words: string) => (await json(["lanes", ...words.split(" ")])).settings;
  expect(
    await settings("add w --kind hermes --profile p --model m --effort none --toolsets read,memory --permissions deny"),
  ).toMatchObject({ profile: "p", model: "m", effort: "none", toolsets: ["read", "memory"], permissions: "deny" });
  expect(await settings("set w --toolsets none --model none")).toMatchObject({
    toolsets: [],
    model: null,
    profile: "p",
  });
  expect(await settings("set w --toolsets all --effort default")).toMatchObject({ toolsets: null, effort: null });
});
