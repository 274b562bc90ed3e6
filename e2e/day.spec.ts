import type { Page } from "@playwright/test";
import { expect, test } from "./support";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true });

// Asks once, then drafts, and adds totals only when a reviewer has asked for them.
const ANALYST = `context=$(cat)
case "$context" in *"Use 2029"*) ;; *) exec muster block "$MUSTER_CARD" "Which year?" ;; esac
echo "# Sales by month" > report.md
case "$context" in *"Add the totals"*) echo "Total: 42" >> report.md ;; esac
muster request-review "$MUSTER_CARD" --summary "The report is attached" --artifact report.md`;

test("a day of a teammate, an orchestrator with only a keyboard, and a reviewer on a phone", async ({
  muster,
  pageFor,
}) => {
  await muster.call("lanes.add", { name: "analyst", command: ANALYST });
  const mate = await pageFor(await muster.addPerson("mate", "member"));
  const lead = await pageFor(await muster.addPerson("lead", "orchestrator"));
  const reviewer = await pageFor(await muster.addPerson("reviewer", "reviewer"), {
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
  });
  const draft = await muster.addCard({ title: "Tidy the archive", triage: true });
  const keys = async (...pressed: string[]) => {
    for (const key of pressed) await lead.keyboard.press(key);
  };

  await test.step("the teammate files a request", async () => {
    await mate.goto("/requests");
    await mate.getByRole("link", { name: "New card" }).first().click();
    await expect(button(mate, "Send request")).toBeEnabled();
    await mate.getByLabel("What do you want done?").fill("A sales report");
    await mate.getByLabel("How will you know that it is done?").fill("It shows each month");
    await button(mate, "Send request").click();
    await expect(mate.getByText("Someone will decide who does it.")).toBeVisible();
  });

  await test.step("the orchestrator routes it from the inbox", async () => {
    await lead.goto("/boards/default");
    await expect(button(lead, "Search and commands")).toBeEnabled();
    await keys("g", "i");
    await expect(button(lead, "Act on A sales report")).toBeEnabled();
    await keys("j");
    await expect(lead.getByText("It shows each month")).toBeVisible();
    await expect(lead.getByRole("option", { name: /^analyst/ })).toBeAttached();
    await expect(lead.getByRole("button", { name: "Route" })).toBeEnabled();
    await keys("a", "a", "Tab", "Enter");
    await expect(lead.getByText("Routed to analyst")).toBeVisible();
  });

  await test.step("the teammate answers the worker's question", async () => {
    await expect(mate.getByText("Which year?", { exact: true })).toBeVisible();
    await mate.getByLabel("Your answer").fill("Use 2029");
    await button(mate, "Send answer").click();
  });

  await test.step("the orchestrator releases a draft, finds the report, and looks over the fleet", async () => {
    await keys("g", "b");
    await expect(region(lead, "Review")).toContainText("A sales report");
    await keys("j");
    await expect(lead.locator(`[data-card-link=${draft.id}]`)).toBeFocused();
    await keys("Space");
    await expect(lead.getByText("Over Triage.")).toBeAttached();
    await keys("ArrowRight");
    await expect(lead.getByText("Over Ready.")).toBeAttached();
    await keys("Space");
    await expect.poll(() => muster.status(draft.id)).toBe("ready");

    await keys("Control+k");
    await lead.keyboard.type("sales");
    await expect(lead.getByRole("option", { selected: true })).toContainText("A sales report");
    await keys("Enter");
    await expect(region(lead, "Activity")).toContainText("Use 2029");
    await keys("m");
    await expect(lead.getByRole("textbox", { name: "Comment" })).toBeFocused();
    await lead.keyboard.type("This one is urgent, @reviewer please");
    await keys("Control+Enter");
    await expect(region(lead, "Activity").getByRole("list").first()).toContainText("This one is urgent");
    await keys("Tab", "g", "f");
    await expect(region(lead, "Clocks")).toContainText("Dispatcher");
  });

  await test.step("the reviewer asks for a change, and then approves", async () => {
    await reviewer.goto("/inbox");
    await expect(reviewer.getByRole("button", { name: /^Act on/ })).toHaveCount(1);
    await reviewer
      .getByRole("navigation", { name: "Main" })
      .getByRole("link", { name: /Review/ })
      .tap();
    await expect(reviewer.getByRole("heading", { name: "Sales by month" })).toBeVisible();
    await button(reviewer, "Request changes").tap();
    await reviewer.getByRole("dialog").getByRole("textbox").fill("Add the totals");
    await button(reviewer.getByRole("dialog"), "Request changes").tap();
    await expect(reviewer.getByRole("dialog")).toHaveCount(0);
    await expect.poll(async () => (await muster.call("runs.list", { outcome: "review_requested" })).length).toBe(2);
    await reviewer.reload();
    await expect(reviewer.getByText("Total: 42")).toBeVisible();
    await button(reviewer, "Approve").tap();
    await expect(reviewer.getByText("Nothing waits for review")).toBeVisible();
  });

  await test.step("the teammate is told, and the orchestrator sees the rework", async () => {
    await expect(mate.getByText("It is finished.")).toBeVisible();
    await expect(mate.getByRole("link", { name: "report.md" })).toBeVisible();
    await keys("g", "n");
    await expect(lead.getByRole("row", { name: /^analyst/ })).toContainText("0%");
  });
});
