import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

test("cards are copied to another board, which is then exported and imported", async ({ muster, pageFor }) => {
  await muster.call("boards.create", { slug: "ops" });
  const [first, second] = [await muster.addCard(), await muster.addCard()];
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const dialog = page.getByRole("dialog");

  await page.goto(`/boards/default/cards/${first.id}`);
  await page.getByRole("button", { name: "More", exact: true }).click();
  await page.getByRole("menuitem", { name: "Copy to another board" }).click();
  await dialog.getByRole("button", { name: "Copy to another board" }).click();
  await page.getByRole("link", { name: /on Ops$/ }).click();
  await expect(page.getByRole("link", { name: `${first.id} on Default` })).toBeVisible();

  await page.goto("/boards/default");
  await expect(page.getByRole("button", { name: /Search/ }).first()).toBeEnabled();
  for (const { id } of [first, second]) {
    await page.locator(`[data-card-link="${id}"]`).first().hover();
    await page.getByLabel(`Select ${id}`).check();
  }
  await page.getByRole("button", { name: "Copy to another board" }).click();
  await dialog.getByRole("button", { name: "Copy", exact: true }).click();
  await expect(page.getByText("Copied 1 card to ops. 1 card had been copied before.")).toBeVisible();

  await page.goto("/settings/boards");
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export Ops" }).click();
  const archive = await (await downloading).path();
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await dialog.getByLabel("Archive").setInputFiles(archive);
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(dialog).toContainText('The board "ops" already exists');
  await expectAccessible(page);
  await dialog.getByLabel("Slug").fill("ops-eu");
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(page.getByText("2 cards, 0 runs and 0 files arrived.")).toBeVisible();
  await page.getByRole("link", { name: "Open the board" }).click();
  await expect(page).toHaveURL(/\/boards\/ops-eu$/);
});
