import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

const press = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true }).click();

test("settings keep drafts without secrets, send only edits, and show what a removal affects", async ({
  muster,
  pageFor,
}) => {
  await muster.call("fleet.pause", { all: true });
  const settings = { description: "Two\nlines", toolsets: ["web", "read"], roles: ["reviewer", "orchestrator"] };
  await muster.call("lanes.add", { name: "coder", kind: "opencode", ...settings });
  await muster.call("targets.add", { address: "webhook:ops", location: "http://127.0.0.1:9/hush-old" });
  await muster.call("forms.add", {
    name: "bug",
    board: "default",
    title: "Bug",
    lane: "coder",
    fields: [{ label: "Where" }],
  });
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const dialog = page.getByRole("dialog");
  const stored = () => page.evaluate(() => JSON.stringify({ ...localStorage }));

  await page.goto("/settings/lanes");
  await press(page, "Edit");
  await dialog.getByLabel("Model").fill("mine");
  await dialog.getByText("More options").click();
  await dialog.getByLabel("Secrets").fill("HOOK=hush");
  await muster.call("lanes.update", { name: "coder", model: "theirs", provider: "theirs", confine: "strict" });
  await page.reload();
  await press(page, "Edit");
  await expect(dialog.getByLabel("Model")).toHaveValue("mine");
  expect(await stored()).not.toContain("hush");
  await dialog.getByLabel("Provider", { exact: true }).clear();
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText('its model was empty, and is now "theirs"');
  await press(dialog, "Save");
  await expect(dialog).toHaveCount(0);
  const [lane] = await muster.call("lanes.list", {});
  expect({ ...lane, ...lane.settings }).toMatchObject({
    ...settings,
    model: "mine",
    provider: null,
    confine: "strict",
  });

  await page.goto("/settings/notifications");
  await press(page, "Edit");
  await dialog.getByLabel("URL").fill("http://127.0.0.1:9/hush-new");
  await dialog.getByLabel("Anyone may send to it").check();
  expect(await stored()).toMatch(/^(?!.*hush).*shared/);
  await muster.call("targets.remove", { address: "webhook:ops" });
  await expect(page.locator("[data-gone]")).toHaveCount(1);
  await expect(dialog.getByLabel("URL")).toHaveValue(/hush-new/);

  await page.goto("/settings/forms");
  await press(page, "Edit");
  await press(dialog, "Add a question");
  await dialog.getByLabel("Label").last().fill("When");
  await dialog.getByRole("button", { name: "Move up" }).last().click();
  await page.reload();
  await press(page, "Edit");
  await expect(dialog.getByLabel("Label").first()).toHaveValue("When");
  await press(dialog, "Save");
  await expect(dialog).toHaveCount(0);
  expect((await muster.call("forms.show", { name: "bug" })).fields).toMatchObject([{ key: "when" }, { key: "where" }]);

  await page.goto("/settings/lanes");
  await press(page, "Remove");
  await expect(dialog).toContainText("form bug");
  const { id } = await muster.addCard({ title: "Came meanwhile", assignee: "coder" });
  await press(dialog, "Remove");
  await expect(dialog.getByRole("alert")).toContainText(id);
  await expect(dialog.getByRole("link", { name: /Came meanwhile/ })).toBeVisible();
  await expectAccessible(page);
  await press(dialog, "Remove");
  await expect(page.getByText("No lanes yet")).toBeVisible();
});

test("an invitation asks for a password, and asks before it replaces whoever is signed in", async ({
  muster,
  pageFor,
}) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"), { viewport: { width: 390, height: 844 } });
  const { sign_in_url: older } = await muster.addPerson("kim", "member");
  const { sign_in_url: link } = await muster.call("users.link", { name: "kim" });
  await page.goto(older);
  await expect(page.getByRole("link", { name: "Continue as chief" })).toBeVisible();

  const fromElsewhere = await fetch(link, {
    method: "POST",
    headers: { origin: "http://a.invalid" },
    redirect: "manual",
  });
  expect(fromElsewhere.headers.has("set-cookie")).toBe(false);
  await page.goto(link);
  await expect(page.getByText("You are signed in as chief, and this link is for kim.")).toBeVisible();
  await press(page, "Sign out, and use the link");
  await expect(page.getByLabel("Name")).toHaveValue("kim");
  await expect(page.getByLabel("Password")).toBeVisible();
});
