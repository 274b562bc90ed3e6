import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { test as base, expect } from "./support";
import { expectAccessible } from "./support/axe";

const test = base.extend<{ hermesHome: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  hermesHome: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), "muster-hermes-"));
    new Sqlite(join(root, "kanban.db"))
      .exec(`CREATE TABLE tasks (id TEXT, title TEXT, status TEXT, created_at INTEGER, result TEXT);
        INSERT INTO tasks VALUES ('t_00000001', 'Water the beds', 'running', 1750000000, NULL),
          ('t_00000002', 'Check the schedule', 'review', 1750000001, NULL)`)
      .close();
    mkdirSync(join(root, "cron"));
    const job = { id: "a1", name: "Digest", prompt: "Sum up", schedule: { kind: "cron", expr: "0 9 * * 1" } };
    writeFileSync(join(root, "cron/jobs.json"), JSON.stringify({ jobs: [job] }));
    await use(root);
    rmSync(root, { recursive: true });
  },
});

test("an admin imports a Hermes home after a dry run", async ({ muster, pageFor, hermesHome }) => {
  const page = await pageFor(await muster.addPerson("ada", "admin"));
  await page.goto("/settings/import");
  const folder = page.getByLabel("Folder on the server");
  await folder.fill(join(hermesHome, "cron"));
  await page.getByRole("button", { name: "Dry run" }).click();
  await expect(page.getByText("is no Hermes home")).toBeVisible();

  await folder.fill(hermesHome);
  await page.getByRole("button", { name: "Dry run" }).click();
  await expect(page.getByText("It was running in Hermes")).toBeVisible();
  expect(await muster.call("cards.list", { board: "default" })).toEqual([]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(page.getByText("Imported. The counts match the source.")).toBeVisible();
  await expect(page.getByRole("link", { name: "Digest" })).toBeVisible();
  expect(await muster.status("t_00000001")).toBe("ready");
  await page.goto("/review");
  await expect(page.getByRole("heading", { name: "Check the schedule" })).toBeVisible();
});
