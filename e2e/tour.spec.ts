import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { fill, PAGES } from "./support/tour";

const DESK = { width: 1366, height: 768 };
const OTHER_SCREENS = [
  { width: 390, height: 844 },
  { width: 1920, height: 1080 },
];

/** With MUSTER_SHOTS set to a folder, the tour leaves a picture of each page at each width there. */
async function inspect(page: Page, path: string, state: string) {
  await page.setViewportSize(DESK);
  await page.goto(path);
  await expect(page.locator("main")).toBeVisible();
  await expect(page.locator("header button:disabled").first()).toHaveCount(0);
  await expectAccessible(page);
  await expect(page.locator('img[src="x"], a[href^="javascript" i], main script, iframe')).toHaveCount(0);
  expect(await page.evaluate(() => "ran" in window), path).toBe(false);
  for (const screen of [DESK, ...OTHER_SCREENS]) {
    await page.setViewportSize(screen);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(screen.width);
    const name = `${state}${path.replace(/\W+/g, "-")}-${screen.width}.png`;
    if (process.env.MUSTER_SHOTS) await page.screenshot({ path: join(process.env.MUSTER_SHOTS, name) });
  }
}

test("every empty page is accessible, and fits its screen", async ({ muster, pageFor, page: stranger }) => {
  test.slow();
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  for (const path of PAGES) await inspect(page, path, "empty");
  await inspect(stranger, `${muster.url}/sign-in`, "empty");
});

test("every full page is accessible, fits its screen, and shows markup as text", async ({ muster, pageFor }) => {
  test.slow();
  const admin = await muster.addPerson("chief", "admin");
  const added = await fill(muster, admin);
  await expect.poll(async () => (await muster.call("review.queue", {})).total).toBe(1);
  const page = await pageFor(admin);
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(`${page.url()}: ${error.message}`));

  for (const path of [...PAGES, ...added]) await inspect(page, path, "full");

  expect(errors).toEqual([]);
  await page.goto(added[0]);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("<script>window.ran=1</script>");
  const { attachments } = await muster.show(added[0].split("/").at(-1) ?? "");
  const html = attachments.find(({ filename }) => filename === "page.html");
  const headers = (await page.request.get(`/api/v1/boards/default/attachments/${html?.id}`)).headers();
  expect(headers["content-disposition"]).toMatch(/^attachment/);
  expect(headers["content-security-policy"]).toContain("sandbox");
});
