import { page as html, serveSite } from "@/lib/testing/doc-watch/site";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

test("thirty pages are read, stepped through, and decided together on a phone", async ({ muster, pageFor }) => {
  const names = Array.from({ length: 29 }, (_, number) => `page-${number}.html`);
  const site = await serveSite({
    "/docs/": html(`<p>Contents</p>${names.map((name) => `<a href="${name}">${name}</a>`).join(" ")}`),
    ...Object.fromEntries(names.map((name) => [`/docs/${name}`, html(`<p>About &lt;b>${name}</p>`)])),
  });
  try {
    await muster.call("network.update", { add: [site.host] });
    await muster.call("lanes.add", { name: "desk", kind: "manual" });
    const page = await pageFor(await muster.addPerson("boss", "admin"));
    await page.goto("/learn");
    await page.getByRole("button", { name: "Watch a site" }).click();
    await page.getByLabel("URL").fill(`${site.origin}/docs/`);
    await page.getByLabel("Lane for released cards").selectOption("desk");
    await page.getByRole("button", { name: "Read it" }).click();
    await expect(page.getByText("Checked 30 pages: 30 new.")).toBeVisible();
    await expect(page.getByRole("button", { name: "Select all 30" })).toBeVisible();
    await expectAccessible(page);

    const diff = page.getByRole("region", { name: "Text diff" });
    await expect(page.getByRole("button", { name: "Release" })).toBeEnabled();
    await page.keyboard.press("j");
    await expect(diff).toContainText("About <b>page-0.html");
    await page.keyboard.press("r");
    await expect(diff).toContainText("page-1.html");
    expect(await muster.call("cards.list", { board: "default", assignee: "desk" })).toContainEqual(
      expect.objectContaining({ status: "ready", title: expect.stringContaining("page-0.html") }),
    );

    await page.setViewportSize({ width: 390, height: 800 });
    // Time stands still, so the second tap and the key come in the moment after the list has moved up.
    const dismiss = page.getByRole("button", { name: "Dismiss" });
    await expect(dismiss).toBeEnabled();
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await dismiss.click();
    await expect(async () => {
      await page.clock.runFor(20);
      await expect(page.getByRole("button", { name: "Select all 28" })).toBeVisible({ timeout: 50 });
    }).toPass({ intervals: [50] });
    await dismiss.click({ force: true });
    await page.keyboard.press("d");
    await page.clock.resume();
    await expect(dismiss).toBeEnabled();
    expect((await muster.call("docs.held", {})).total).toBe(28);

    await page.getByRole("button", { name: "Select all 28" }).click();
    await dismiss.click();
    await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(28);
    await page.getByRole("dialog").getByRole("button", { name: "Dismiss" }).click();
    await expect(page.getByText("No page waits for a decision.")).toBeVisible();

    site.files["/docs/page-3.html"] = html("<p>Rewritten</p>");
    await page.getByRole("button", { name: "Scan now" }).click();
    await expect(page.getByText("Checked 30 pages: 1 changed.")).toBeVisible();
    await expect(diff).toContainText("Rewritten");

    await page.getByRole("link", { name: "Schedule" }).click();
    await expect(page.getByLabel("Documentation URL")).toHaveValue(/\/docs/);
  } finally {
    site.close();
  }
});
