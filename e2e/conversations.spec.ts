import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

test("a reply streams in while the next message waits, and others can only read", async ({ muster, pageFor }) => {
  const go = join(muster.folder, "go");
  const command = `echo "Heard **$(grep -o 'crate [0-9]' | tail -1)**"; until [ -e "$GO" ]; do sleep 0.1; done`;
  await muster.call("lanes.add", { name: "clerk", command, env: { GO: go } });
  await muster.addCard({ title: "Count the stock" });
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const box = page.getByRole("textbox", { name: "Message" });
  const transcript = page.getByRole("log", { name: "Transcript" });
  const say = async (text: string): Promise<void> => {
    await box.fill(text);
    await box.press("Enter");
    await expect(box).toHaveValue("");
  };

  await page.goto("/conversations");
  await page.getByRole("button", { name: "Start a conversation" }).click();
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await expect(box).toBeEnabled();
  // The second is typed and entered while the first is still on its way.
  const held = new Promise<Route>((resolve) => {
    void page.route(({ pathname }) => pathname.startsWith("/conversations/"), resolve, { times: 1 });
  });
  await box.fill("Open crate 1");
  await box.press("Enter");
  const first = await held;
  await box.pressSequentially("Open crate 2\n");
  await first.continue();
  await expect(box).toHaveValue("");
  await expect(page.getByRole("region", { name: "The turn so far" })).toContainText("Heard crate 1");
  await expect(transcript.getByRole("article").last()).toContainText("Queued");
  await expectAccessible(page);
  writeFileSync(go, "");
  await expect(transcript.getByRole("article").locator("strong")).toHaveText(["crate 1", "crate 2"]);

  await box.fill("/hea");
  await box.press("Tab");
  await expect(box).toHaveValue("/heartbeat every ");
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await box.press("Shift+Enter");
  await expect(box).toHaveValue("/heartbeat every \n");
  await box.fill("/heartbeat every 5s Look around");
  await box.press("Enter");
  await expect(page.locator("form").getByRole("alert")).toBeVisible();
  await expect(box).toHaveValue("/heartbeat every 5s Look around");
  await say("/heartbeat every 1h Look around");
  await page.getByRole("button", { name: "Pause the heartbeat" }).click();
  await expect(page.getByRole("region", { name: "Heartbeat", exact: true })).toContainText("Paused");
  await say("/kanban list");
  await expect(transcript.locator("pre")).toContainText("Count the stock");
  await expectAccessible(page);

  const reader = await pageFor(await muster.addPerson("reader", "viewer"), { viewport: { width: 390, height: 400 } });
  await reader.goto("/runs");
  await reader
    .getByRole("link", { name: /Chat · clerk/ })
    .first()
    .click();
  await expect(reader.getByText("Only chief can speak here.")).toBeVisible();
  await expect(reader.getByRole("log").locator("pre")).toBeInViewport();
});
