import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

test("an open manifest follows its settings, and its flag clears", async ({ muster, pageFor }) => {
  await muster.call("lanes.add", { name: "desk", kind: "manual" });
  const page = await pageFor(await muster.addPerson("router", "orchestrator"));
  await page.goto("/loops");
  await expect(page.getByText("Nothing repeats yet")).toBeVisible();
  await expect(page.getByRole("region", { name: "Which one fits?" }).getByRole("listitem")).toHaveCount(5);

  const card = { title: "Count the <b>stock</b>", assignee: "desk" };
  const job = await muster.call("jobs.create", { board: "default", schedule: "0 9 * * *", card, confirm: true });
  const row = page.getByRole("region", { name: "Live" }).getByRole("listitem");
  await expect(row).toContainText("No checker");
  await row.getByText("Manifest").click();
  await expect(row.getByRole("link", { name: "Attempts: set by default" })).toBeVisible();
  await expectAccessible(page);
  await muster.call("boards.update", { board: "default", policy: { review: "always", attempt_cap: 4 } });
  await expect(row).toContainText("Attempts 4");
  await expect(row).not.toContainText("No checker");
  await row.getByRole("link", { name: "Attempts: set by the board" }).click();
  await expect(page).toHaveURL(/\/settings\/boards$/);

  await page.goto(`/cron/jobs/${job.id}`);
  await page.getByText("Manifest", { exact: true }).click();
  await expect(page.getByRole("link", { name: "Schedule: set by the job" })).toBeVisible();

  const { id } = await muster.addCard();
  await page.goto(`/boards/default/cards/${id}`);
  await page.getByText("Manifest", { exact: true }).click();
  await expect(page.getByText("No maker")).toBeVisible();
  await muster.call("cards.assign", { id, assignee: "desk" });
  await expect(page.getByText("desk (manual)")).toBeVisible();

  await muster.call("lanes.add", { name: "echo", command: "echo fine" });
  const { id: conversation } = await muster.call("conversations.create", { board: "default", lane: "echo" });
  await muster.call("conversations.send", { conversation, text: "/heartbeat every 5m Look around" });
  await page.goto(`/conversations/${conversation}`);
  await page.getByText("Manifest", { exact: true }).click();
  await expect(page.getByText("Every 5m, while idle")).toBeVisible();
  await muster.call("conversations.send", { conversation, text: "/heartbeat every 2h Look around" });
  await expect(page.getByText("Every 2h, while idle")).toBeVisible();
});
