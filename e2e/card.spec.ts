import type { Page } from "@playwright/test";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true });
const PHONE = { viewport: { width: 390, height: 844 } };

test("a card opens in a drawer at its own address, and is edited there by keyboard", async ({ muster, pageFor }) => {
  const parent = await muster.addCard({ title: "The parent", triage: true });
  const { id } = await muster.addCard({ title: "The child", parents: [parent.id] });
  await muster.addPerson("reviewer", "reviewer");
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"));
  await page.goto("/boards/default?q=The");
  await expect(button(page, "Switch between light and dark")).toBeEnabled();
  const face = page.locator(`main [data-card-link=${id}]`);
  const drawer = page.getByRole("dialog");
  await face.click();
  await expect(drawer.getByRole("heading", { name: "The child" })).toBeVisible();
  await expect(page).toHaveURL(`/boards/default/cards/${id}?q=The`);

  await page.keyboard.press("e");
  await page.keyboard.type("The re");
  await page.keyboard.press("Escape");
  await expect(button(drawer, "Edit the title")).toBeFocused();
  await page.keyboard.press("e");
  await page.keyboard.type("named\n");
  await expect(button(drawer, "Edit the title")).toBeFocused();
  await page.keyboard.press("p");
  await page.keyboard.type("3\n");
  await expect(button(drawer, "Change the priority: 3")).toBeFocused();
  await page.keyboard.press("d");
  await page.keyboard.type("Some details");
  await page.keyboard.press("Control+Enter");
  await expect(button(drawer, "Edit the details")).toBeFocused();
  await page.keyboard.press("m");
  await page.keyboard.type("Ask @rev");
  await expect(page.getByRole("option", { name: "reviewer" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.type("\nfirst");
  await page.keyboard.press("Control+Enter");
  await expect(region(page, "Activity").getByRole("list")).toContainText("Ask @reviewer first");
  expect((await muster.show(id)).task).toMatchObject({ title: "The renamed", priority: 3, body: "Some details" });

  await region(page, "Links").getByRole("link", { name: "The parent" }).click();
  await expect(drawer.getByRole("heading", { name: "The parent" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL("/boards/default?q=The");
  await expect(face).toBeFocused();
  await face.click();
  await expect(drawer).toBeVisible();
  await page.goBack();
  await expect(drawer).toHaveCount(0);
  await page.goForward();
  await expect(drawer).toBeVisible();
  await page.reload();
  await expect(page.getByRole("navigation", { name: "Breadcrumb" })).toBeVisible();
  await page.goBack();
  await expect(face).toBeVisible();
});

test("a run shows its turns and gates, takes a note, and stays stopped", async ({ muster, pageFor }) => {
  const command = `if [ -e tried ]; then echo "→ edit: <b>a.js</b>"; sleep 600; fi; touch tried; echo "→ read: a.js"`;
  await muster.call("lanes.add", { name: "maker", command, finish_on_exit: true });
  const { id } = await muster.json(["create", "Fix it", "--assignee", "maker", "--gate", "test -e fixed"]);
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"));
  await page.goto(`/boards/default/cards/${id}`);
  const activity = region(page, "Activity");
  await activity.locator("summary", { hasText: "Turn 2" }).click();
  await expect(activity.locator("details")).toContainText(["read: a.js", "edit: <b>a.js</b>"]);
  await expect(activity).toContainText("test -e fixed exit 1");
  await page.getByLabel("Steering note").fill("Try the other file");
  await button(page, "Send").click();
  await expect(activity).toContainText(/created the card.*Run 1.*failed a check.*Try the other file/s);
  await expectAccessible(page);

  await button(page, "Stop run 1").click();
  await button(page.getByRole("dialog"), "Stop").click();
  await expect(region(page, "Status")).toContainText("Run 1 was stopped");
  await expect.poll(async () => (await muster.show(id)).runs).toMatchObject([{ outcome: "blocked", stopping: false }]);

  await page.goto("/runs?outcome=blocked");
  await expect(page.getByRole("link", { name: /Fix it/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("To", { exact: true }).fill("2020-01-01");
  await expect(page).toHaveURL(/\/runs\?outcome=blocked&to=2020-01-01&zone=\w/);
  await expect(page.getByText("No run matches")).toBeVisible();
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(page.getByLabel("To", { exact: true })).toHaveValue("");
});

test("a member answers and cancels their own request, in those words", async ({ muster, pageFor }) => {
  const member = await muster.addPerson("member", "member");
  const { id } = await muster.addCard({}, member.token);
  await muster.call("cards.block", { id, reason: "Which year?", clearer: "requester" });
  const page = await pageFor(member, PHONE);
  await page.goto(`/boards/default/cards/${id}`);
  await button(page, "Answer").click();
  await page.getByRole("textbox", { name: "Answer" }).fill("Last year");
  await button(page.getByRole("dialog"), "Answer").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await button(page, "Cancel request").click();
  await button(page.getByRole("dialog"), "Cancel request").click();
  await expect(region(page, "Activity")).toContainText("member cancelled the card");
});

test("on a phone the review queue folds away, and names each card's board", async ({ muster, pageFor }) => {
  await muster.json(["boards", "create", "shop", "--name", "The shop"]);
  for (const board of ["default", "shop"]) {
    const { id } = await muster.addCard({ board, title: `Work for ${board}` });
    await muster.call("cards.requestReview", { id, summary: "Done" });
  }
  const page = await pageFor(await muster.addPerson("reviewer", "reviewer"), PHONE);
  await page.goto("/review");
  await button(page, "1 of 2 to review").click();
  await expectAccessible(page);
  await page.getByRole("link", { name: /The shop/ }).click();
  await expect(page.getByRole("heading", { name: "Work for shop" })).toBeVisible();
  await button(page, "More decisions").click();
  await expect(page.getByRole("menuitem", { name: "Reject" })).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Approve").click();
  await expect(page.getByRole("heading", { name: "Work for default" })).toBeVisible();
  await expectAccessible(page);
});

test("a comment is edited and deleted by its author, and an admin erases a text and a file", async ({
  muster,
  pageFor,
}) => {
  const { id } = await muster.addCard({ title: "Deploy", body: "The password is zqxjvk-wkfpbq", triage: true });
  const page = await pageFor(await muster.addPerson("ada", "admin"));
  await page.goto(`/boards/default/cards/${id}`);
  await expect(button(page, "Switch between light and dark")).toBeEnabled();
  const [activity, dialog] = [region(page, "Activity"), page.getByRole("dialog")];
  await page.getByLabel("Comment", { exact: true }).fill("First words");
  await button(page, "Comment").click();
  await button(page, "Edit the comment").click();
  const box = page.getByLabel("The comment's text");
  await box.fill("Typed here");
  const [{ id: comment_id }] = (await muster.show(id)).comments;
  await page.request.patch(`/api/v1/boards/default/cards/${id}/comments/${comment_id}`, {
    data: { body: "From another tab", version: 1 },
    headers: { origin: new URL(page.url()).origin },
  });
  await button(activity, "Save").click();
  await expect(activity).toContainText('reads "From another tab"');
  await expect(box).toHaveValue("Typed here");
  await button(activity, "Save").click();
  await expect(activity).toContainText(/· edited\s*Typed here/);
  await button(page, "Delete the comment").click();
  await button(dialog, "Delete").click();
  await expect(activity).toContainText("This comment was deleted.");

  const file = { name: "id_rsa", mimeType: "text/plain", buffer: Buffer.from("A key") };
  await region(page, "Attachments").locator("input[type=file]").setInputFiles(file);
  await button(page, "Erase id_rsa").click();
  await expect(dialog).toContainText(`(id_rsa) of ${id} is deleted.`);
  await button(dialog, "Erase").click();
  await button(dialog, "Done").click();
  await expect(region(page, "Attachments")).toContainText("No files.");

  await page.goto("/settings/erase");
  await expect(button(page, "Switch between light and dark")).toBeEnabled();
  await page.getByLabel("Text", { exact: true }).fill("zqxjvk-wkfpbq");
  await button(page, "Find the text").click();
  await expect(dialog).toContainText(`Cards: 1, on ${id}`);
  await expectAccessible(page);
  await button(dialog, "Erase").click();
  await button(dialog, "Done").click();
  await expect(page.getByLabel("Text", { exact: true })).toHaveValue("");
  expect((await muster.show(id)).task.body).toBe("The password is [erased]");
});
