import type { Locator } from "@playwright/test";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

function giveImage(target: Locator, how: "paste" | "drop") {
  return target.evaluate(
    (element, [how, pixel = ""]) => {
      const data = new DataTransfer();
      const bytes = Uint8Array.from(atob(pixel), (character) => character.charCodeAt(0));
      data.items.add(new File([bytes], `${how}.png`, { type: "image/png" }));
      element.dispatchEvent(
        how === "paste"
          ? new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData: data })
          : new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer: data }),
      );
    },
    [how, PIXEL],
  );
}

test("an admin defines a form, and a teammate's draft and images reach the worker", async ({ muster, pageFor }) => {
  await muster.call("lanes.add", { name: "fixer", command: 'ls "$MUSTER_INPUTS"/*', finish_on_exit: true });
  await muster.call("gates.add", { name: "tests", command: "true" });
  const admin = await pageFor(await muster.addPerson("chief", "admin"));
  await admin.goto("/settings/forms");
  await admin.getByRole("button", { name: "Add a form" }).click();
  await admin.getByLabel("Name", { exact: true }).fill("bug");
  await admin.getByLabel("Title").fill("Report a bug");
  await admin.getByRole("button", { name: "Add a question" }).click();
  await admin.getByLabel("Label", { exact: true }).fill("Where");
  await admin.getByLabel("Kind of answer").selectOption("choices");
  await admin.getByLabel("Options").fill("Web\nPhone");
  await admin.getByLabel("Required").check();
  await admin.getByLabel("Who does the work").selectOption("fixer");
  await admin.getByLabel("tests", { exact: true }).check();
  await expectAccessible(admin);
  await admin.getByRole("button", { name: "Add", exact: true }).click();
  await admin.getByRole("button", { name: "Share" }).click();
  const link = await admin.getByLabel("Link", { exact: true }).inputValue();
  const signedOut = await fetch(link, { redirect: "manual" });
  expect(signedOut.headers.get("location")).toContain("/sign-in?next=%2Fforms%2Fbug");

  const page = await pageFor(await muster.addPerson("min", "member"));
  await page.goto(link);
  const send = page.getByRole("button", { name: "Send request" });
  const what = page.getByLabel("What do you want done?");
  await expect(send).toBeEnabled();
  await expect(page.getByText("Work starts now.")).toBeVisible();
  await what.fill("<b>Login</b> fails");
  await giveImage(what, "paste");
  await giveImage(what, "drop");
  await expect(page.getByRole("button", { name: /^Remove .*png/ })).toHaveCount(2);
  await send.click();
  await expect(page.getByText("“Where” needs an answer.")).toBeVisible();
  await page.getByLabel("Phone").check();

  await page.reload();
  await expect(what).toHaveValue("<b>Login</b> fails");
  await expect(page.getByLabel("Phone")).toBeChecked();
  await expectAccessible(page);
  await send.dblclick();
  const row = page.getByRole("listitem").filter({ hasText: "<b>Login</b> fails" });
  await expect(row).toContainText("It is finished.");
  await expect(row).toContainText("drop.png");
  await expect(row).toContainText("paste.png");
  const { cards } = await muster.call("boards.snapshot", { board: "default" });
  expect(cards).toHaveLength(1);
  const { task } = await muster.call("cards.show", { id: cards[0]?.id ?? "" });
  expect(task).toMatchObject({ body: "### Where\n\n> - Phone", gates: [{ name: "tests" }] });
});

test("the default form hints, survives a lost answer, and its question is answered from My requests", async ({
  muster,
  pageFor,
}) => {
  await muster.call("lanes.add", { name: "desk", kind: "manual" });
  await muster.addCard({ title: "Quarterly sales chart", assignee: "desk" });
  const min = await muster.addPerson("min", "member");
  const page = await pageFor(min, { viewport: { width: 390, height: 844 } });
  await page.goto("/boards/default/new");
  const send = page.getByRole("button", { name: "Send request" });
  await expect(send).toBeEnabled();
  await expect(page.getByRole("textbox")).toHaveCount(2);
  await expect(page.getByText("Work does not start yet")).toBeVisible();
  await page.getByLabel("What do you want done?").fill("A sales chart for the board");
  await page.getByLabel("How will you know that it is done?").fill("It shows each month");
  await expect(page.getByRole("region", { name: "Similar cards" })).toContainText("Quarterly sales chart");
  await expectAccessible(page);

  await page.route("**/operations/requests.create", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await send.click();
  await expect(page.getByText("Muster did not answer")).toBeVisible();
  await page.reload();
  await expect(page.getByText("Your draft was kept.")).toBeVisible();
  await send.click();
  await expect(page.getByText("Someone will decide who does it.")).toBeVisible();
  const { items } = await muster.call("requests.list", {}, min.token);
  expect(items).toHaveLength(1);

  const id = items[0]?.id ?? "";
  await muster.call("cards.route", { id, assignee: "desk" });
  await muster.call("cards.block", { id, reason: "Which year?", clearer: "requester" });
  await page.getByLabel("Your answer").fill("This one");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Send answer" }).click();
  await expect(page.getByText("It is in line for desk.")).toBeVisible();
});
