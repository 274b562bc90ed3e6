import { startReceiver } from "../lib/testing/receivers";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

test("a notice that failed is shown, and arrives on retry", async ({ muster, pageFor }, info) => {
  const receiver = await startReceiver();
  try {
    receiver.state.intercept = () => ({ status: 400 });
    await muster.call("network.update", { add: [receiver.host] });
    const page = await pageFor(await muster.addPerson("chief", "admin"));
    const dialog = page.getByRole("dialog");
    await page.goto("/settings/notifications");
    await page.getByRole("button", { name: "Add a target" }).click();
    await dialog.getByLabel("Name", { exact: true }).fill("ops");
    await dialog.getByLabel("URL").fill(receiver.url);
    await dialog.getByRole("button", { name: "Add", exact: true }).click();
    await expect(page.getByLabel("Signing secret", { exact: true })).toHaveValue(/^whsec_/);

    const { id } = await muster.call("cards.create", { board: "default", title: "Rotate the keys" });
    await page.goto(`/boards/default/cards/${id}`);
    await page.getByRole("button", { name: "Subscribe" }).click();
    await dialog.getByRole("button", { name: "Use webhook:ops" }).click();
    await dialog.getByRole("button", { name: "Subscribe" }).click();
    await expect(page.getByRole("button", { name: "Unsubscribe webhook:ops" })).toBeVisible();
    await muster.call("cards.block", { id, reason: "Which host?" });

    await page.goto("/settings/notifications");
    const row = page.getByRole("listitem").filter({ hasText: "Blocked: Rotate the keys" });
    await expect(row).toContainText("answered 400");
    await expectAccessible(page);
    await page.screenshot({ path: info.outputPath("settings.png") });
    receiver.state.intercept = () => ({ status: 204 });
    await row.getByRole("button", { name: "Retry" }).click();
    await expect(row).toContainText("Delivered");
  } finally {
    await receiver.close();
  }
});
