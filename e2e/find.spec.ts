import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

test("the palette finds a Korean word in a comment, and runs commands", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const { id } = await muster.addCard({ title: "Weekly notes" });
  await muster.call("cards.comment", { id, body: "<img src=x> 주간회의록을 정리" });
  const input = page.getByRole("combobox", { name: "Search or run a command" });
  await page.goto("/runs");
  await expect(page.getByRole("button", { name: "Search and commands" })).toBeEnabled();

  await page.keyboard.press("Control+k");
  await input.fill("회의");
  await expect(page.getByRole("option", { selected: true })).toContainText("<img src=x> 주간회의록을");
  await expect(page.locator("mark")).toHaveText("회의");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(id));

  await page.goto("/search?q=week");
  await expect(page.getByRole("link", { name: /Weekly notes/ })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("/");
  await input.fill("pause every");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Pause", exact: true }).click();
  await expect(page.getByText("Everything is paused")).toBeVisible();
  expect(await muster.json(["search", "회의"])).toMatchObject({ hits: [{ id, snippet: { source: "comment" } }] });
});

test("keys go to pages, but not while typing", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  await page.goto("/search");
  await expect(page.getByRole("button", { name: "Search and commands" })).toBeEnabled();
  await page.getByLabel("Words to find").pressSequentially("c/?gi");
  await expect(page.getByLabel("Words to find")).toHaveValue("c/?gi");
  await page.getByLabel("Words to find").blur();

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await page.keyboard.type("gi");
  await expect(page).toHaveURL(/\/inbox$/);
  await page.keyboard.press("c");
  await expect(page).toHaveURL(/\/boards\/default\/new/);
});

test("a member's phone leads with their requests, and has the rest under More", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("mate", "member"), { viewport: { width: 390, height: 800 } });
  await page.goto("/search");
  const bar = page.getByRole("navigation", { name: "Main" });
  await expect(bar.getByRole("link")).toHaveText(["My requests", "Inbox", "Board", "Review"]);
  await bar.getByRole("button", { name: "More pages" }).click();
  await page.getByRole("menuitem", { name: "Runs" }).click();
  await expect(page).toHaveURL(/\/runs$/);
});
