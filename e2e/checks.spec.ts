import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Page } from "@playwright/test";
import { bearer, expect, type Install, test } from "./support";
import { perform } from "./support/surfaces";

const FAILING = "echo 2 tests fail; exit 3";
const MOVES = [
  { operation: "cards.complete", verb: "complete", tool: "kanban_complete" },
  { operation: "cards.requestReview", verb: "request-review", tool: "kanban_request_review" },
] as const;

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const press = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Each hands a card off in its own way, and gives back the answer as text. */
function surfaces(muster: Install, token: string, { operation, verb, tool }: (typeof MOVES)[number]) {
  const handoff = (artifacts: string[]) => ({ summary: "All is well", artifacts });
  return {
    "server action": async (id: string, artifacts: string[]) =>
      JSON.stringify(await perform(muster, token, operation, { id, ...handoff(artifacts) })),
    REST: async (id: string, artifacts: string[]) =>
      JSON.stringify(
        await muster.rest("POST", `/boards/default/cards/${id}/${verb}`, { token, body: handoff(artifacts) }),
      ),
    async CLI(id: string, artifacts: string[]) {
      const flags = artifacts.flatMap((path) => ["--artifact", path]);
      const { code, stderr } = await muster.cli([verb, id, "--summary", "All is well", "--force", ...flags], { token });
      expect(code, stderr).toBe(1);
      return stderr;
    },
    async MCP(id: string, artifacts: string[]) {
      const client = new Client({ name: "test", version: "1" });
      const requestInit = { headers: bearer(token) };
      await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", muster.url), { requestInit }));
      const answer = await client.callTool({ name: tool, arguments: { task_id: id, ...handoff(artifacts) } });
      await client.close();
      return JSON.stringify(answer);
    },
  };
}

async function expectNeverPassed(muster: Install, id: string) {
  const statuses = (await muster.show(id)).events.map((event) => event.status);
  expect(statuses).not.toContain("done");
  expect(statuses).not.toContain("review");
}

for (const move of MOVES) {
  test(`a failing gate stops ${move.verb} on every surface`, async ({ muster }) => {
    const { token } = await muster.addPerson("chief", "admin");
    for (const [surface, handOff] of Object.entries(surfaces(muster, token, move))) {
      await test.step(surface, async () => {
        const { id } = await muster.addCard({ gates: [FAILING] });
        expect(await handOff(id, [])).toMatch(surface === "CLI" ? /did not pass its checks/ : /submitted/);
        await expect.poll(async () => (await muster.show(id)).runs.at(-1)?.outcome).toBe("check_failed");
        expect((await muster.cli(["checks", id])).stdout).toMatch(/FAILED .*\n +exit code 3.*\n +\| 2 tests fail/);
        await expectNeverPassed(muster, id);
      });
    }
  });

  test(`a missing artifact stops ${move.verb} on every surface`, async ({ muster }) => {
    const { token } = await muster.addPerson("chief", "admin");
    for (const [surface, handOff] of Object.entries(surfaces(muster, token, move))) {
      await test.step(surface, async () => {
        const { id } = await muster.addCard();
        expect(await handOff(id, ["report.md"])).toContain("report.md");
        await expectNeverPassed(muster, id);
      });
    }
  });
}

test("with no server, the CLI runs the checks itself", async ({ install }) => {
  const gate = `test -d '${install.folder}/proof'`;
  const { id } = await install.json(["create", "Prove it", "--gate", gate]);
  expect(await install.cli(["complete", id, "--summary", "Done"])).toMatchObject({ code: 1, stdout: "" });
  expect(await install.cli(["block", id, "review-required: Done"])).toMatchObject({ code: 1, stdout: "" });
  const other = await install.json(["create", "Prove it again", "--gate", gate]);
  install.makeFolder("proof");
  expect(await install.json(["complete", other.id, "--summary", "Done"])).toMatchObject({ status: "done" });
});

test("a claimer learns how its checks ended, although its token ends with the run", async ({ muster }) => {
  for (const [gate, code, status] of [
    ["true", 0, "done"],
    ["false", 1, "ready"],
  ] as const) {
    const { id } = await muster.addCard({ gates: [gate] });
    const { token } = await muster.call("cards.claim", { id });
    expect(await muster.cli(["complete", id, "--summary", "Done"], { token })).toMatchObject({ code });
    expect(await muster.status(id)).toBe(status);
  }
});

test("an admin names a gate, sets a goal with it, and overrides it", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/gates");
  await press(page, "Add a gate");
  await dialog.getByLabel("Name").fill("tests");
  await dialog.getByLabel("Command").fill(FAILING);
  await press(dialog, "Add");
  await expect(region(page, "Gates")).toContainText(FAILING);

  await page.goto("/boards/default/new");
  await expect(page.getByRole("button", { name: "Create card" })).toBeEnabled();
  await page.getByLabel("What do you want done?").fill("Fix the login");
  await page.getByText("Checks, goal and budget").click();
  await page.getByLabel("tests", { exact: true }).check();
  await page.getByLabel("Keep going until it is proven done").check();
  await page.getByLabel("Criteria").fill("It is fast\nIt is safe");
  await press(page, "Create card");
  await expect(region(page, "Checks")).toContainText(FAILING);
  await press(page, "Remove criterion 1");
  await page.getByLabel("New criterion").fill("It is documented");
  await press(page, "Add criterion");
  await expect(region(page, "Goal").getByRole("listitem")).toHaveText(["1.It is safe", "2.It is documented"]);

  await press(page, "More");
  await page.getByRole("menuitem", { name: "Complete" }).click();
  await press(dialog, "Complete");
  await expect(page.getByText("Your hand-off is being checked")).toBeVisible();
  await expect(region(page, "Activity")).toContainText(/failed a check/i);
  await press(page, "More");
  await page.getByRole("menuitem", { name: "Override" }).click();
  await dialog.getByLabel("Why the checks do not apply").fill("Those tests are obsolete");
  await press(dialog, "Override");
  await expect(region(page, "Status")).toContainText(/Done.*overridden/);
});

test("the sample's worker is sent back by its gate, and only its real fix reaches review", async ({ muster }) => {
  await muster.call("sample.add", {});
  const [{ id }] = await muster.call("cards.list", { board: "sample", assignee: "sample-developer" });
  await expect.poll(() => muster.status(id)).toBe("review");
  const { handoffs } = await muster.show(id);
  expect(handoffs).toMatchObject([
    { accepted: false, summary: expect.stringContaining("All tests pass") },
    { accepted: true, changes: { files: [{ path: "shipping.mjs", added: 2, removed: 2 }] } },
  ]);
  expect(handoffs[0].checks.find((check) => check.gate)?.gate?.output).toContain("every item of a line counts");
});
