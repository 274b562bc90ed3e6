import type { Page } from "@playwright/test";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const titles = (page: Page) => page.locator("[data-stack] h3");

test("filters live in the address, stay true as cards change, and are saved", async ({ muster, pageFor }) => {
  const lead = await muster.addPerson("lead", "orchestrator");
  const first = await muster.addCard({ title: "Invoices", assignee: "lead", tenant: "acme" });
  const second = await muster.addCard({ title: "Roof", tenant: "acme" });
  await muster.addCard({ title: "More invoices", tenant: "globex" });
  const page = await pageFor(lead);
  await page.goto("/boards/default?tenant=acme&priority=nonsense");
  await expect(titles(page)).toHaveText(["Invoices", "Roof"]);
  await page.getByLabel("Filter by text").fill("invoice");
  await expect(page).toHaveURL("/boards/default?tenant=acme&q=invoice");
  await expect(titles(page)).toHaveText(["Invoices"]);

  const snapshots: string[] = [];
  page.on("request", (request) => request.url().endsWith("boards.snapshot") && snapshots.push(request.url()));
  await muster.call("cards.comment", { id: second.id, body: "The invoice came" });
  await expect(button(page, "Ready 2")).toBeVisible();
  await muster.call("cards.edit", { id: first.id, tenant: "globex" });
  await expect(titles(page)).toHaveText(["Roof"]);
  await expect(button(page, "Ready 1")).toBeVisible();
  expect(snapshots).toEqual([]);

  await button(page, "Views").click();
  await page.getByRole("menuitem", { name: "Save this view" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Acme's bills");
  await button(page, "Save").click();
  await button(page, "Clear").click();
  await expect(titles(page)).toHaveCount(3);
  await expect(page.getByLabel("Filter by text")).toHaveValue("");
  await button(page, "Views").click();
  await page.getByRole("menuitem", { name: "Acme's bills" }).click();
  await expect(titles(page)).toHaveText(["Roof"]);
  await expectAccessible(page);
  await muster.json(["views", "save", "Stuck", "--problems", "--list"], lead);
  expect(await muster.json(["views"], lead)).toMatchObject([
    { path: "/boards/default?tenant=acme&q=invoice" },
    { path: "/boards/default?problems=1&view=list" },
  ]);
});

test("a long column loads as it is scrolled, and renders only what is near", async ({ muster, pageFor }) => {
  for (let number = 1; number <= 120; number++) await muster.addCard({ title: `Card ${number}` });
  const viewer = await muster.addPerson("viewer", "viewer");
  const unscripted = await pageFor(viewer, { javaScriptEnabled: false });
  await unscripted.goto("/boards/default");
  await expect(titles(unscripted).first()).toHaveText("Card 1");

  const page = await pageFor(viewer);
  for (const query of ["", "?view=list", "?group=lane"]) {
    await page.goto(`/boards/default${query}`);
    await expect(button(page, "Ready 120")).toBeEnabled();
    await expect(async () => {
      await page.locator("[data-stack]").evaluate((stack) => stack.scrollTo(0, stack.scrollHeight));
      expect(await titles(page).last().textContent()).toBe("Card 120");
    }).toPass({ intervals: [100] });
    expect(await titles(page).count()).toBeLessThan(40);
  }
});

test("the keyboard walks and edits cards, which follow their lane", async ({ muster, pageFor }) => {
  const lead = await muster.addPerson("lead", "orchestrator");
  await muster.addCard({ title: "One" });
  const { id } = await muster.addCard({ title: "Two" });
  await muster.addCard({ title: "Held", initial_status: "blocked" });
  const page = await pageFor(lead);
  await page.goto("/boards/default?group=lane");
  await expect(button(page, "Ready 2")).toBeEnabled();
  const focused = page.locator(":focus h3");
  for (const [key, title] of Object.entries({ j: "One", ArrowRight: "Held", ArrowLeft: "One", ArrowDown: "Two" })) {
    await page.keyboard.press(key);
    await expect(focused).toHaveText(title);
  }
  await page.keyboard.press("e");
  await expect(page.getByLabel("Title")).toBeFocused();
  await page.keyboard.type("Second, at last");
  await page.getByLabel("Assignee", { exact: true }).selectOption("lead");
  await expectAccessible(page);
  await page.getByLabel("Title").press("Enter");
  await expect(region(page, "lead")).toContainText("Second, at last");
  await expect(button(page, "Unassigned 2")).toBeVisible();

  await button(page, "List").click();
  await page.getByRole("link", { name: "Second, at last" }).press("p");
  await page.keyboard.type("7");
  await page.keyboard.press("Enter");
  await expect(page.locator(":focus")).toContainText("Priority 7");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/boards/default/cards/${id}?view=list&group=lane`);
  expect((await muster.show(id)).task).toMatchObject({ title: "Second, at last", priority: 7, assignee: "lead" });
});
