import type { Locator, Page } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

const node = (page: Page, title: string): Locator => page.getByRole("button", { name: new RegExp(`^${title},`) });

async function drag(page: Page, from: string, to: string, meanwhile?: () => Promise<void>): Promise<void> {
  await node(page, from).hover();
  await page.mouse.down();
  const box = await node(page, to).boundingBox();
  if (!box) throw new Error(`${to} is not drawn`);
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 5 });
  await meanwhile?.();
  await page.mouse.up();
}

test("the graph says what holds a card back, and links by drag and by keyboard", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const design = await muster.addCard({ title: "Design" });
  const build = await muster.addCard({ title: "Build", parents: [design.id] });
  const ship = await muster.addCard({ title: "Ship", parents: [build.id] });
  const help = await muster.addCard({ title: "Help" });
  const panel = page.getByRole("complementary", { name: "Selected card" });
  await page.goto("/boards/default/graph");

  await drag(page, "Ship", "Design");
  await expect(page.getByText(/make a cycle: .*Ship.*Design.*Build.*Ship/)).toBeVisible();
  await expect(page.locator("[data-look=faulty]")).toHaveCount(3);

  await muster.call("cards.block", { id: design.id, reason: "Which colour?" });
  await expect(node(page, "Design")).toContainText("Blocked");
  await drag(page, "Design", "Help", async () => {
    const heard = page.waitForResponse(
      async (response) => /boards\.graph/.test(response.url()) && (await response.text()).includes("Late"),
    );
    await muster.addCard({ title: "Late" });
    await heard;
    await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
    await expect(node(page, "Late")).toHaveCount(0);
  });
  await expect(node(page, "Late")).toBeAttached();
  await expect(page.getByText("that is a deadlock")).toBeVisible();
  await page.getByRole("button", { name: "Use a related link" }).click();
  await expect(page.getByText("is now related to")).toBeVisible();
  expect(await muster.status(help.id)).toBe("ready");

  await node(page, "Ship").click();
  await expect(page.locator("[data-look=lit]")).toHaveText([/Design/, /Build/]);
  await expect(panel).toContainText("2 cards must be done");
  await expect(panel).toContainText("Which colour?");
  await expectAccessible(page);
  // A banner pushes the rows down, and for a moment the pointer cannot press what it finds there.
  const unlink = panel.getByRole("button", { name: "Unlink Build" });
  await expect(unlink).toHaveCSS("pointer-events", "auto");
  await unlink.evaluate((button) => {
    const note = () => Object.assign(button.dataset, { whenPushed: getComputedStyle(button).pointerEvents });
    new MutationObserver(() => button.dataset.whenPushed ?? note()).observe(button.closest("li") ?? button, {
      attributeFilter: ["data-pushed"],
    });
  });
  await muster.call("fleet.pause", { all: true });
  await expect(unlink).toHaveAttribute("data-when-pushed", "none");
  await unlink.click();
  await expect(panel).toContainText("No other card holds this one back.");

  await node(page, "Help").press("Enter");
  await expect(panel.getByRole("heading", { name: "Help" })).toBeVisible();
  await page.keyboard.press("l");
  await page.getByRole("dialog").getByRole("button", { name: /Ship/ }).press("Enter");
  await expect(panel).toContainText("1 card must be done");
  expect(await muster.call("cards.show", { id: help.id })).toMatchObject({ parents: [ship.id] });
});

test("a card is decomposed from the board, with its graph drawn first", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const server = await startModelServer();
  const dialog = page.getByRole("dialog");
  const tasks = [
    { title: "Write it", assignee: "coder" },
    { title: "Document it", assignee: "coder", parents: [0] },
  ];
  server.reply({ json: { rationale: "Two steps.", tasks } });
  try {
    await muster.call("lanes.add", { name: "coder", command: "muster complete --summary Done", description: "Codes" });
    await muster.call("models.add", { name: "planner", api: "openai", model_id: "small", base_url: server.url });
    const { id } = await muster.addCard({ title: "Add an export", assignee: "coder", triage: true });
    await page.goto("/boards/default");
    await page.getByRole("button", { name: "Plan", exact: true }).click();
    await dialog.getByRole("button", { name: /Add an export/ }).click();
    await dialog.getByRole("button", { name: "Decompose" }).click();
    await expect(dialog.locator("[data-look=selected]")).toHaveText(/Write it.*Would start/);
    await expect(dialog.locator(".react-flow__edge")).toHaveCount(2);
    await expectAccessible(page);
    expect(await muster.status(id)).toBe("triage");
    await dialog.getByRole("button", { name: "Accept" }).click();
    await expect.poll(() => muster.status(id)).toBe("done");
  } finally {
    await server.close();
  }
});
