import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { ageRun } from "./support/database";

test("an orchestrator mends a deadlock and a wrong assignee, and resumes a paused board", async ({
  muster,
  pageFor,
}) => {
  await muster.call("lanes.add", { name: "coder", kind: "manual" });
  const parent = await muster.addCard({ title: "Deploy <script>alert(1)</script>" });
  const support = await muster.addCard({ title: "Get the credentials", parents: [parent.id] });
  await muster.call("cards.block", { id: parent.id, reason: `Needs ${support.id}` });
  const lost = await muster.addCard({ assignee: "codr" });
  expect(await muster.json(["diag", "--task", lost.id])).toMatchObject([
    { task_id: lost.id, diagnostics: [{ kind: "unknown_assignee", severity: "error" }] },
  ]);

  const page = await pageFor(await muster.addPerson("router", "orchestrator"));
  await page.goto("/fleet");
  await expect(page.getByRole("region", { name: "Clocks" }).getByText("Idle")).toHaveCount(
    (await muster.json(["fleet"])).clocks.length,
  );
  await expect(page.getByText("Deploy <script>alert(1)</script>")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: `Let ${support.id} start` }).click();
  await page.getByRole("button", { name: "Reassign" }).click();
  await page.getByRole("dialog").getByLabel("Assignee").selectOption("coder");
  await page.getByRole("dialog").getByRole("button", { name: "Reassign" }).click();
  await expect(page.getByText("No card is deadlocked")).toBeVisible();
  expect(await muster.status(support.id)).toBe("ready");

  await muster.call("fleet.pause", { board: "default", reason: "Release freeze" });
  await page.goto("/runs");
  const banner = page.getByRole("status").filter({ hasText: "is paused: Release freeze. 2 ready cards wait." });
  await banner.getByRole("button", { name: "Resume the board default" }).click();
  await expect(banner).toHaveCount(0);
});

test("without a dispatcher the clocks are down, and the banner counts what waits", async ({ muster, pageFor }) => {
  await muster.addCard();
  const viewer = await muster.addPerson("viewer", "viewer");
  await muster.stop();
  await muster.start("web");
  const page = await pageFor(viewer);
  await page.goto("/fleet");
  await expect(page.getByText(/The dispatcher is not running.* 1 ready card waits/)).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Judge" })).toContainText("Down");
  expect(await (await fetch(`${muster.url}/api/health`)).json()).toMatchObject({
    clocks: { dispatcher: "down", judge: "down" },
  });
});

test("insights follow the viewer's time zone, and keep their filters in the address", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("viewer", "viewer"), { timezoneId: "Asia/Seoul" });
  await page.goto("/insights");
  await expect(page.getByText("Nothing to chart")).toBeVisible();
  await expect(page.getByText("midnight in Asia/Seoul")).toBeVisible();

  await muster.call("lanes.add", { name: "coder", kind: "manual" });
  const { id } = await muster.addCard({ assignee: "coder" });
  await muster.call("cards.claim", { id });
  await muster.call("cards.complete", { id });
  await page.getByLabel("Period").selectOption("7");
  await expect(page).toHaveURL(/\/insights\?days=7$/);
  await expect(page.getByRole("row", { name: /^coder/ }).getByRole("cell")).toHaveText([
    "1",
    "Unknown",
    "0 (0 sent back)",
    "Unknown",
  ]);
  const throughput = page.getByRole("region", { name: "Throughput", exact: true });
  await expect(throughput.getByRole("application")).toBeVisible();
  await throughput.getByText("Show as a table").click();
  await expect(throughput.getByRole("row")).toHaveCount(8);
  await expectAccessible(page);
  expect(await muster.json(["insights", "--days", "7"])).toMatchObject({ accepted: 1 });
});

test("a silent worker shows live, and texts and tables show as they were written", async ({ muster, pageFor }) => {
  const printed = "  2*3*4   __init__.py";
  const table = "printf 'sep=;\\r\\nname;city\\nRen\\351e;Z\\374rich\\r' > t.csv";
  await muster.call("lanes.add", { name: "quiet", command: "exec sleep 600" });
  await muster.call("lanes.add", {
    name: "tables",
    command: `${table}; muster complete $MUSTER_CARD --summary '${printed}' --artifact t.csv`,
  });
  await muster.call("lanes.add", { name: "prints", command: `echo '${printed}'; seq 30`, finish_on_exit: true });
  const page = await pageFor(await muster.addPerson("ola", "orchestrator"));

  await page.goto("/boards/default/new");
  await page.getByLabel("What do you want done?").fill("Count the logs");
  await page.getByLabel("Details").fill("C:\\a\\_b\\*.log");
  await page.getByLabel("Who should do it?").selectOption("prints");
  await page.reload();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("C:\\a_b*.log");
  await page.getByRole("button", { name: "Create card" }).click();
  await page.waitForURL(/cards\/t_/);
  await page.goto("/requests");
  await expect(page.getByRole("button", { name: "Show all 31 lines" })).toBeVisible();
  expect(await page.locator("pre").textContent()).toContain(`${printed}\n1\n`);

  const listed = await muster.addCard({ assignee: "tables" });
  await page.goto(`/boards/default/cards/${listed.id}`);
  await page.getByRole("region", { name: "Hand-off" }).getByRole("button", { name: "t.csv" }).click();
  await expect(page.getByRole("cell")).toHaveText(["Renée", "Zürich"]);
  await expect(page.getByRole("region", { name: "The agent says" })).toContainText(printed);
  await expect(page.getByLabel("Read as")).toHaveValue("windows-1252");

  const { id } = await muster.addCard({ title: "Think hard", assignee: "quiet" });
  await page.goto("/fleet");
  const running = page.getByRole("region", { name: "Running now" });
  await expect(running).toContainText(/Think hard.*Working.*quiet · on local.*no usage reported/);
  await page.goto("/boards/default?problems=1");
  await expect(page.getByText("Think hard")).toHaveCount(0);
  ageRun(muster, id, 360);
  const face = page.getByRole("link", { name: /Think hard/ });
  await expect(face).toContainText("Silent for 6m");
  await expect(face.locator("[class*=animate]")).toHaveCount(0);
  await page.goto("/fleet");
  await expect(running).toContainText("1 silent");
  await expectAccessible(page);
});
