import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { tempFolder } from "@/lib/testing/world";

async function machine(files: Record<string, string | Buffer>, extraEnv: Record<string, string> = {}) {
  const home = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content, { mode: 0o755 });
  }
  const cli = await createCli({ server: false });
  const own = Object.entries(extraEnv).map(([name, value]) => [name, value.replace("$HOME", home)]);
  const env = { HOME: home, PATH: `${home}/bin:${home}/later/bin`, ...Object.fromEntries(own) };
  return {
    ...cli,
    home,
    discover: (...flags: string[]) => cli.json(["lanes", "discover", ...flags], { env }),
    say: (...flags: string[]) => cli.muster(["lanes", "discover", ...flags], { env }),
  };
}

const saying = (version: string) => `#!/bin/sh\necho "${version}"\n`;

test.each([
  "model: big\n",
  "\uFEFFmodel:\r\n  default: big # the usual\r\n",
  "---\nmodel: {model: 'big', provider: x}\n",
  "model: small\nmodel: big\n",
  "base: &base\n  default: big\nmodel:\n  <<: *base\n",
])("a profile's model is read from %j", async (config) => {
  const { discover } = await machine({ "bin/hermes": "", ".hermes/config.yaml": config });
  expect(await discover()).toMatchObject([
    { model: "big", warnings: [], lane: { name: "hermes", profile: "default" } },
  ]);
});

test("profiles are added once, under free names, and a broken one hides no other", async () => {
  const { discover, say, person, home } = await machine(
    {
      "bin/hermes": "",
      "fleet/profiles/ada/profile.yaml": "description: >\n  Writes\n  reports\n",
      "fleet/profiles/broken/config.yaml": "model: [",
      "fleet/profiles/wide/config.yaml": Buffer.from("\uFEFFmodel: big", "utf16le"),
      "fleet/profiles/notes.txt": "",
    },
    { HERMES_HOME: "$HOME/fleet/profiles/ada" },
  );
  await person("ada", "member");
  expect(await discover()).toMatchObject([
    { lane: { name: "hermes" } },
    { lane: { name: "ada-2", profile: "ada", description: "Writes reports", env: { HERMES_HOME: `${home}/fleet` } } },
    { warnings: [expect.stringContaining("broken/config.yaml could not be read")] },
    { warnings: [expect.stringContaining("UTF-8")] },
  ]);
  expect((await say("--add", "ada-2")).stdout).toMatch(/profile ada.*\nNothing in the agent's own config.*\nAdded/);
  expect((await discover("--all")).map((lane) => lane.name)).toEqual(["hermes", "broken", "wide"]);
  expect(await discover("--all")).toEqual([]);
});

test("what is missing comes with its install line, and cannot be added", async () => {
  const { discover, say, json } = await machine({
    "bin/hermes": "",
    "lib/python3.11/site-packages/hermes_cli/main.py": "",
    "bin/opencode": saying("1.19.5"),
    "bin/claude": "",
    "bin/codex-acp": "",
  });
  expect((await discover()).map((agent) => agent.install)).toEqual([
    "pip install 'hermes-agent[acp,mcp]'",
    "npm install -g @opencode/cli",
    "npm install -g @agentclientprotocol/claude-agent-acp",
    null,
  ]);
  expect(await say("--add", "codex", "claude")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("ACP adapter"),
  });
  expect(await json(["lanes"])).toEqual([]);
});

test("opencode 2 is found behind opencode 1, and sees none of the server's environment", async () => {
  const { discover, home } = await machine(
    { "bin/opencode": saying("1.19.5"), "later/bin/opencode": `${saying("opencode v2.2.5")}export -p > "$0.env"` },
    { PROVIDER_KEY: "private" },
  );
  expect(await discover()).toMatchObject([{ version: "2.2.5", lane: { program: `${home}/later/bin/opencode` } }]);
  expect(readFileSync(`${home}/later/bin/opencode.env`, "utf8")).not.toMatch(/PROVIDER_KEY|HOME=.*muster-test/);
});
