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
    void page.route(/conversations/, (route) =>
      route.request().postData()?.includes("Open crate 1") ? resolve(route) : route.continue(),
    );
  });
  await box.fill("Open crate 1");
  await box.press("Enter");
  const first = await held;
  await box.pressSequentially("Open crate 2\n");
  await first.continue();
  await expect(box).toHaveValue("");
  await expect(page.getByRole("region", { name: "The turn so far" })).toContainText("Heard **crate 1**");
  await expect(transcript.getByRole("article").last()).toContainText("Queued");
  await expectAccessible(page);
  writeFileSync(go, "");
  await expect(transcript.locator("pre")).toHaveText(["Heard **crate 1**", "Heard **crate 2**"]);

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
  await expect(transcript.locator("pre").last()).toContainText("Count the stock");
  await expectAccessible(page);

  const reader = await pageFor(await muster.addPerson("reader", "viewer"), { viewport: { width: 390, height: 400 } });
  await reader.goto("/runs");
  await reader
    .getByRole("link", { name: /Chat · clerk/ })
    .first()
    .click();
  await expect(reader.getByText("Only chief can speak here.")).toBeVisible();
  await expect(reader.getByRole("log").locator("pre").last()).toBeInViewport();
});

test("each conversation keeps its unsent text, and a command reaches only its own loop", async ({
  muster,
  pageFor,
}) => {
  await muster.call("lanes.add", { name: "clerk", command: "true" });
  await muster.call("fleet.pause", { lane: "clerk" });
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const box = page.getByRole("textbox", { name: "Message" });
  const loop = page.getByRole("region", { name: "Loop", exact: true });
  await page.goto("/conversations");
  for (const title of ["Shelves", "Crates"]) {
    await page.getByRole("button", { name: "New", exact: true }).click();
    await page.getByLabel("Title").fill(title);
    await page.getByRole("button", { name: "Start", exact: true }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await expect(box).toHaveValue("");
    await box.fill(`/loop 5m Count the ${title}`);
  }
  await page.getByRole("link", { name: /Shelves/ }).click();
  await expect(box).toHaveValue("/loop 5m Count the Shelves");
  await page.reload();
  await expect(box).toHaveValue("/loop 5m Count the Shelves");
  await box.press("Enter");
  await expect(loop).toContainText("Held");
  await expect(box).toHaveValue("");

  await box.fill("/loop stop it");
  const path = `/api/v1${new URL(page.url()).pathname}/messages`;
  await page.request.post(path, { data: { text: "/loop --replace 5m Weigh" }, headers: { origin: muster.url } });
  await expect(loop).toContainText("Weigh");
  await box.press("Enter");
  await expect(page.locator("form").getByRole("alert")).toContainText('a new loop, "Weigh"');
  await expect(box).toHaveValue("/loop stop it");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(loop).toContainText("None");
});
