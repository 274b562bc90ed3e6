import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

const HELD = { initial_status: "blocked", block_reason: "Which region?", assignee: "desk" } as const;

test("an orchestrator empties the inbox by keyboard", async ({ muster, pageFor }) => {
  await muster.call("lanes.add", { name: "desk", kind: "manual" });
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"));
  const question = await muster.addCard({ ...HELD, title: "Deploy", block_clearer: "orchestrator" });
  const request = await muster.call("requests.create", { board: "default", what: "A chart", done_when: "I see it" });
  const other = await muster.addCard({ title: "Notes", assignee: "desk" });
  for (const { id } of [question, other]) await muster.call("cards.comment", { id, body: "Over to you, @lead" });
  await muster.addCard({ ...HELD, title: "Not for the lead", block_clearer: "reviewer" });

  await page.goto("/inbox");
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: /Inbox/ })).toContainText("3");
  await expect(page.getByRole("button", { name: /^Act on/ })).toHaveCount(3);
  await expect(page.getByRole("button", { name: "Answer and resume" })).toBeEnabled();
  await expectAccessible(page);
  await page.keyboard.press("a");
  await page.keyboard.type("Seoul");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("button", { name: "Act on A chart" })).toBeFocused();
  expect(await muster.call("cards.show", { id: question.id })).toMatchObject({
    task: { status: "ready" },
    comments: [{}, { author: "lead", body: "Seoul" }],
  });

  await page.keyboard.press("j");
  await expect(page.getByRole("button", { name: "Dismiss" })).toBeEnabled();
  await page.keyboard.press("e");
  await expect(page.getByText("I see it")).toBeVisible();
  await expect(page.getByRole("button", { name: "Route" })).toBeEnabled();
  for (const key of ["a", "d", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  expect((await muster.call("cards.show", { id: request.id })).task).toMatchObject({
    status: "ready",
    assignee: "desk",
  });
});

test("on a phone, a mention arrives, and leaves with the reply", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("min", "reviewer"), { viewport: { width: 390, height: 844 } });
  await page.goto("/inbox");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  const { id } = await muster.addCard({ title: `تقرير المبيعات ${"long".repeat(40)}` });
  await muster.call("cards.comment", { id, body: "@min <img src=x onerror=alert(1)>" });
  await expect(page.getByText("<img src=x onerror=alert(1)>")).toBeVisible();
  await page.getByLabel("Your reply").fill("Seen");
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.getByRole("button", { name: "Reply", exact: true }).click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();
});

test("an answer goes only to the question that it was typed for, and a second tap answers nothing", async ({
  muster,
  pageFor,
}) => {
  await muster.call("lanes.add", { name: "desk", kind: "manual" });
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"), { viewport: { width: 390, height: 844 } });
  const ask = async (title: string) => (await muster.addCard({ ...HELD, title, block_clearer: "orchestrator" })).id;
  const [id, next] = [await ask("Deploy"), await ask("Clean up")];
  const [box, send] = [page.getByLabel("Your answer"), page.getByRole("button", { name: "Answer and resume" })];
  await page.goto("/inbox");
  await expect(send).toBeEnabled();
  await box.fill("Yes, go ahead");

  await muster.call("cards.unblock", { id });
  await expect(page.getByText("The card no longer waits for an answer")).toBeVisible();
  await expect(box).toBeFocused();
  await muster.call("cards.block", { id, reason: "May I delete the data?" });
  await expect(page.getByText("May I delete the data?")).toBeVisible();
  await page.reload();
  await page.getByRole("button", { name: "Act on Deploy" }).click();
  await expect(box).toHaveValue("Yes, go ahead");
  await send.click();
  await expect(page.getByText('now waits on "May I delete the data?"')).toBeVisible();
  await expect(box).toHaveValue("Yes, go ahead");
  expect(await muster.status(id)).toBe("blocked");

  await box.fill("No");
  await send.click();
  await expect(page.getByRole("button", { name: "Act on Clean up" })).toHaveAttribute("aria-expanded", "true");
  await send.click({ force: true });
  await box.fill(" ");
  await send.click();
  await expect(page.getByText("“Your answer” is empty")).toBeVisible();
  expect([await muster.status(id), await muster.status(next)]).toEqual(["ready", "blocked"]);
});
