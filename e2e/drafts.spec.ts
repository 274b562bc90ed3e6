import type { Page } from "@playwright/test";
import { expect, test } from "./support";

const button = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true });
const box = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

test("what is typed on a card is kept for its person, and reaches nothing that they did not see", async ({
  muster,
  pageFor,
}) => {
  const { id } = await muster.addCard({ title: "Report", body: "First" });
  await muster.call("cards.claim", { id });
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"));
  const task = async () => (await muster.show(id)).task;
  const status = page.getByRole("region", { name: "Status", exact: true });
  const refusal = page.locator("form").getByRole("alert");
  await page.goto("/boards/default");
  await expect(button(page, "Switch between light and dark")).toBeEnabled();
  await page.locator(`main [data-card-link=${id}]`).click();

  await test.step("a steering note keeps its text, its focus and its place when its run ends", async () => {
    const note = box(page, "Steering note");
    await note.click();
    await page.keyboard.type("Try the ");
    const place = await note.boundingBox();
    await muster.call("cards.block", { id, reason: "May I go on?\n\nIt takes a while.\n\nA long while." });
    await expect(status).toContainText("May I go on?");
    await page.keyboard.type("decade");
    await expect(note).toHaveValue("Try the decade");
    expect(Math.abs(((await note.boundingBox())?.y ?? 0) - (place?.y ?? 0))).toBeLessThan(2);
    await page.keyboard.press("Enter");
    await expect(refusal).toContainText("run 1 has ended");
  });

  await test.step("Escape, a click beside the drawer and a reload lose nothing", async () => {
    await box(page, "Comment").fill("Half a thought");
    await button(page, "Edit the details").click();
    await box(page, "Details").fill("Mine");
    await page.keyboard.press("Escape");
    await expect(button(page, "Continue your unsaved edit")).toBeVisible();
    await button(page, "Unblock").click();
    await expect(box(page, "Answer")).toHaveAttribute("required");
    await box(page, "Answer").fill("Yes, go ahead");
    await page.keyboard.press("Escape");
    await expect(box(page, "Answer")).toHaveCount(0);
    await page.mouse.click(20, 400);
    await expect(page).toHaveURL("/boards/default");
    await muster.call("cards.edit", { id, title: "Yearly report", body: "Theirs" });
    await muster.call("cards.unblock", { id });
    await muster.call("cards.block", { id, reason: "May I delete the data?" });
    await page.goto(`/boards/default/cards/${id}`);
    await expect(box(page, "Comment")).toHaveValue("Half a thought");
    await expect(box(page, "Details")).toHaveValue("Mine");
    await expect(box(page, "Steering note")).toHaveValue("Try the decade");
  });

  await test.step("the next person in this browser sees none of it", async () => {
    const other = await pageFor(await muster.addPerson("second", "orchestrator"));
    const own = await page.context().cookies();
    await page.context().addCookies(await other.context().cookies());
    await page.reload();
    await button(page, "Unblock").click();
    await expect(box(page, "Answer")).toHaveValue("");
    await expect(page.locator("textarea[name=body]")).toHaveValue("");
    await page.context().addCookies(own);
    await page.reload();
  });

  await test.step("an edit that meets another shows both, and is saved only when sent again", async () => {
    await expect(box(page, "Details")).toHaveValue("Mine");
    await button(page, "Save").click();
    await expect(refusal.getByRole("figure")).toContainText("Theirs");
    expect((await task()).body).toBe("Theirs");
    await button(page, "Save").click();
    await expect(button(page, "Edit the details")).toBeFocused();
    expect(await task()).toMatchObject({ title: "Yearly report", body: "Mine" });
  });

  await test.step("a restored answer does not answer the next question, and stays in reach", async () => {
    await button(page, "Unblock").click();
    await expect(box(page, "Answer")).toHaveValue("Yes, go ahead");
    await button(page.getByRole("dialog"), "Unblock").click();
    await expect(refusal).toContainText('now waits on "May I delete the data?"');
    expect((await task()).status).toBe("blocked");
    await page.keyboard.press("Escape");
    await muster.call("cards.unblock", { id });
    await button(page, "Your draft for “Unblock”").click();
    await expect(box(page, "Answer")).toHaveValue("Yes, go ahead");
    await button(page.getByRole("dialog"), "Cancel").click();
    await expect(button(page, "Your draft for “Unblock”")).toHaveCount(0);
  });

  await test.step("what was sent is a draft no longer", async () => {
    await button(page, "Comment").click();
    await expect(box(page, "Comment")).toHaveValue("");
    await button(page, "Discard").click();
    await expect(box(page, "Steering note")).toHaveCount(0);
    expect(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("drafts")))).toEqual([]);
  });

  await test.step("a comment that is sent from another tab leaves this tab's draft", async () => {
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await expect(button(tab, "Comment")).toBeEnabled();
    await box(page, "Comment").fill("A long thought");
    await box(tab, "Comment").fill("A short one");
    await button(tab, "Comment").click();
    await expect(box(tab, "Comment")).toHaveValue("");
    await tab.reload();
    await expect(box(tab, "Comment")).toHaveValue("A long thought");
    await tab.close();
  });

  await test.step("a second press on Complete does not approve what someone else has handed off", async () => {
    await button(page, "More").click();
    await page.getByRole("menuitem", { name: "Complete" }).click();
    await muster.call("cards.requestReview", { id, summary: "Unread" });
    for (const says of ["it went from ready to review", "has been handed off meanwhile"]) {
      await button(page.getByRole("dialog"), "Complete").click();
      await expect(refusal).toContainText(says);
    }
    await page.keyboard.press("Escape");
  });

  await test.step("the keys that follow a vanished field are no shortcuts", async () => {
    await page.evaluate(() => {
      const press = (target: Element, key: string) =>
        target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
      const field = document.body.appendChild(document.createElement("input"));
      press(field, "r");
      field.remove();
      press(document.body, "e");
    });
    await button(page, "Change the priority: 0").click();
    await expect(button(page, "Edit the title")).toBeVisible();
  });
});

test("a field that React controls comes back, with the field that it brings", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"));
  await page.goto("/cron/new");
  await page.getByLabel("At each due time").selectOption("script");
  await page.getByLabel("Script file").fill("probe.sh");
  await page.reload();
  await expect(page.getByLabel("At each due time")).toHaveValue("script");
  await expect(page.getByLabel("Script file")).toHaveValue("probe.sh");
});
