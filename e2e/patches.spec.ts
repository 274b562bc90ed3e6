import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support";

const OLD = "---\nname: backups\ndescription: How to back up\n---\nCopy the database file.\n";
const NEW = OLD.replace("Copy the database file.", "Use VACUUM INTO.");

test("a worker's patch changes a skill only after approval in the browser, and can be reverted", async ({
  muster,
  pageFor,
}) => {
  const file = join(muster.makeFolder("data/skills/backups"), "SKILL.md");
  const skill = () => readFileSync(file, "utf8");
  writeFileSync(file, OLD);
  const command = `printf %s "$TEXT" | muster propose skill:backups --file - --reason "A copy misses the WAL." &&
muster complete "$MUSTER_CARD" --summary "Read the page."`;
  await muster.call("lanes.add", { name: "reader", command, env: { TEXT: NEW } });
  const { id } = await muster.addCard({ title: "Learn about backups", assignee: "reader" });
  await expect.poll(() => muster.status(id)).toBe("review");

  const page = await pageFor(await muster.addPerson("checker", "reviewer"));
  await page.goto("/review");
  const patch = page.getByRole("region", { name: "Patch 1 to skill:backups" });
  const approve = page.getByRole("button", { name: "Approve", exact: true });
  await expect(patch).toContainText("A copy misses the WAL.");
  await expect(patch).toContainText(/-Copy the database file\..*\+Use VACUUM INTO\./);
  await expect(page.getByRole("region", { name: "Decision" })).toContainText("Approving writes skill:backups.");
  expect(skill()).toBe(OLD);

  writeFileSync(file, `${OLD}Edited by hand.\n`);
  await page.reload();
  await expect(patch).toContainText("The file has changed since this was proposed");
  await expect(page.getByRole("region", { name: "Decision" })).toContainText("has changed since");
  writeFileSync(file, OLD);
  await page.reload();
  await approve.click();
  await expect(page.getByText("Nothing waits for review")).toBeVisible();
  expect(skill()).toBe(NEW);
  expect(await muster.status(id)).toBe("done");

  await page.goto("/learn/skills");
  await page.getByText("skill:backups").click();
  await patch.getByRole("button", { name: "Revert" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revert" }).click();
  await expect(patch).toContainText("Reverted");
  expect(skill()).toBe(OLD);
});

test("a conversation's patch arrives live, and is written in a folder that an admin named", async ({
  muster,
  pageFor,
}) => {
  const admin = await muster.addPerson("chief", "admin");
  const page = await pageFor(admin);
  const folder = muster.makeFolder("settings");
  await page.goto("/settings/folders");
  await page.getByRole("button", { name: "Name a folder" }).click();
  await page.getByLabel("Name", { exact: true }).fill("app");
  await page.getByLabel("Folder", { exact: true }).fill(folder);
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByRole("button", { name: "Remove app" })).toBeVisible();

  const command = `echo "wal = true" | muster propose config:app/db.toml --file - --reason "Readers block."`;
  await muster.call("lanes.add", { name: "talker", command });
  const { id } = await muster.call("conversations.create", { board: "default", lane: "talker" }, admin.token);
  await page.goto(`/conversations/${id}`);
  await muster.call("conversations.send", { conversation: id, text: "Turn on WAL." }, admin.token);
  const patch = page.getByRole("region", { name: "Patch 1 to config:app/db.toml" });
  await expect(patch).toContainText("+wal = true");

  await page.goto("/inbox");
  await expect(patch).toContainText("+wal = true");
  await patch.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByText("Wrote config:app/db.toml")).toBeVisible();
  expect(readFileSync(join(folder, "db.toml"), "utf8")).toBe("wal = true\n");
});
