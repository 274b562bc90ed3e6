import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { bearer, expect, test } from "./support";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const press = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Presses a button, fills the dialog that it opens, and submits that. */
async function answer(page: Page, button: string, fields: Record<string, string> = {}, verb = button) {
  await press(page, button);
  const dialog = page.getByRole("dialog", { name: /^(?!A way in)/ });
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
  await press(dialog, verb);
  await expect(dialog).toHaveCount(0);
}

test("the first link makes an admin, who picks a password and signs in with it", async ({ muster, page }) => {
  const link = muster.setupLink as string;
  await fetch(link, { method: "HEAD" });
  await fetch(link, { headers: { "sec-purpose": "prefetch" } });
  await fetch(link, { headers: { "user-agent": "Slackbot-LinkExpanding 1.0" } });
  await fetch(link, { headers: { "user-agent": await page.evaluate(() => navigator.userAgent) } });
  await page.goto(link);
  await page.getByLabel("Name").fill("chief");
  await page.getByLabel("Password").fill("a long password");
  await press(page, "Save and continue");
  await page.getByRole("link", { name: "Account of chief" }).click();
  await press(page, "Sign out");
  await expect(page).toHaveURL(/sign-in$/);

  await page.goto(link);
  await expect(page.getByText("has been used or has expired")).toBeVisible();
  await page.goto(`${muster.url}/runs?outcome=crashed`);
  await page.getByLabel("Name").fill("chief");
  await page.getByLabel("Password").fill("the wrong one");
  await press(page, "Sign in");
  await expect(page.getByText("do not match")).toBeVisible();
  await page.getByLabel("Password").fill("a long password");
  await press(page, "Sign in");
  await expect(page).toHaveURL(`${muster.url}/runs?outcome=crashed`);
  for (const next of [
    "//elsewhere.invalid",
    "/\\elsewhere.invalid",
    "/.//elsewhere.invalid",
    "https://elsewhere.invalid",
  ]) {
    await page.goto(`${muster.url}/sign-in?next=${encodeURIComponent(next)}`);
    await expect(page.getByRole("link", { name: "Continue as chief" })).toHaveAttribute("href", "/");
  }
});

test("pages arrive complete, with true status codes, and show a stranger nothing", async ({ muster }) => {
  const { token } = await muster.addPerson("viewer", "viewer");
  const { id } = await muster.addCard({ title: "Private title" });
  await muster.call("cards.requestReview", { id, summary: "Private summary" });
  const get = (path: string, secret: string | null) =>
    fetch(muster.url + path, { headers: bearer(secret), redirect: "manual" });
  for (const path of ["/boards/default", `/boards/default/cards/${id}`, "/review", "/runs"]) {
    const page = await get(path, token);
    expect(page.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
    expect((await page.text()).replace(/<script.*?<\/script>/gs, ""), path).toContain("Private title");
    const refused = await get(path, null);
    expect([refused.status, refused.headers.get("location")]).toEqual([
      307,
      `/sign-in?next=${encodeURIComponent(path)}`,
    ]);
    expect(await refused.text()).not.toContain("Private");
  }
  for (const path of ["/boards/nowhere", "/boards/default/cards/t_00000000", "/settings/people", "/nothing"]) {
    expect((await get(path, token)).status, path).toBe(404);
  }
});

test("the form keeps its text on a refusal, ignores Enter in composition, and files one card with its file", async ({
  muster,
  pageFor,
}) => {
  await muster.call("lanes.add", { name: "reader", command: 'cat "$MUSTER_INPUTS"/*/note.txt', finish_on_exit: true });
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"));
  await page.goto("/boards/default/new");
  await expect(page.getByRole("button", { name: "Create card" })).toBeEnabled();
  const title = page.getByLabel("What do you want done?");
  const body = "<img src=x onerror=alert(1)> [run](javascript:alert(1)) ![far](https://elsewhere.invalid/a.png)";
  await title.fill("x".repeat(1001));
  await page.getByLabel("Details").fill(body);
  await press(page, "Create card");
  await expect(page.getByText("over the limit of 1,000 characters")).toBeVisible();
  await expect(page.getByLabel("Details")).toHaveValue(body);

  await title.fill("보고");
  const keys = await page.context().newCDPSession(page);
  await keys.send("Input.imeSetComposition", { text: "서", selectionStart: 1, selectionEnd: 1 });
  await page.keyboard.press("Enter");
  await keys.send("Input.insertText", { text: "서" });
  await title.fill("Read the note");
  await page.getByLabel("Who should do it?").selectOption("reader");
  await page
    .getByLabel("Files to attach")
    .setInputFiles({ name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("It came first") });
  await page.getByRole("button", { name: "Create card" }).dblclick();

  await expect(region(page, "The agent says")).toContainText("It came first");
  await expect(page.getByText("<img src=x onerror=alert(1)>")).toBeVisible();
  await expect(page.locator('main img, main a[href^="javascript"]')).toHaveCount(0);
  const { cards } = await muster.call("boards.snapshot", { board: "default" });
  expect(cards.map((card) => card.title)).toEqual(["Read the note"]);
});

test("a log streams without its colours, and a huge one shows its tail", async ({ muster, pageFor }) => {
  const go = muster.makeFolder("go");
  const wait = (name: string) => `until [ -e "$GO/${name}" ]; do sleep 0.05; done`;
  const command = `printf '\\033[31mfirst\\033[0m\\n'; ${wait("a")}; echo second; ${wait("b")}; seq 300000; echo last`;
  await muster.call("lanes.add", { name: "talker", command, finish_on_exit: true, env: { GO: go } });
  const { id } = await muster.addCard({ assignee: "talker" });
  const page = await pageFor(await muster.addPerson("viewer", "viewer"));
  await page.goto(`/boards/default/cards/${id}`);
  const log = page.getByRole("log");
  await expect(log).toHaveText("first");
  writeFileSync(join(go, "a"), "");
  await expect(log).toHaveText("first second");
  writeFileSync(join(go, "b"), "");
  await expect(log).toContainText("300000 last");
  expect((await log.innerText()).length).toBeLessThanOrEqual(200_000);
});

test("a person routes, works, blocks, links and archives a card from its page", async ({ muster, pageFor }) => {
  const other = await muster.addCard({ title: "The other", initial_status: "blocked" });
  const { id } = await muster.addCard({ triage: true });
  const page = await pageFor(await muster.addPerson("lead", "orchestrator", "reviewer"));
  await page.goto(`/boards/default/cards/${id}`);
  await press(page, "Edit the title");
  await page.getByLabel("Title", { exact: true }).fill("By hand");
  await press(page, "Save");
  await expect(page.getByRole("heading", { name: "By hand" })).toBeVisible();
  await press(page, "Change the priority: 0");
  await page.getByLabel("Priority", { exact: true }).fill("4");
  await press(page, "Save");
  await answer(page, "Promote");
  await answer(page, "Add link", { "The other card": other.id }, "Link");
  await expect(page.getByText("that is a deadlock")).toBeVisible();
  await press(page, `Unlink ${other.id}`);
  await answer(page, "Claim");
  await answer(page, "Block", { "What stands in the way": "Which year?" });
  await expect(region(page, "Status")).toContainText("Which year?");
  await answer(page, "Unblock", { Answer: "Last year" });
  await answer(page, "Claim");
  await answer(page, "Request review", { "What was done": "All of it" });
  await expect(page.getByRole("button", { name: "Request changes" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve" })).toHaveCount(0);
  await press(page, "More");
  await page.getByRole("menuitem", { name: "Archive" }).click();
  await press(page.getByRole("dialog"), "Archive");
  await expect(region(page, "Activity")).toContainText("lead cancelled the card");
  const { task, comments } = await muster.show(id);
  expect(task).toMatchObject({ title: "By hand", priority: 4, cancelled: true });
  expect(comments.map((comment) => comment.body)).toEqual(["Which year?", "Last year"]);
});

test("the board catches up after the server was away", async ({ muster, pageFor }) => {
  for (let number = 1; number <= 3; number++) await muster.addCard({ title: `Card ${number}` });
  const page = await pageFor(await muster.addPerson("viewer", "viewer"));
  await page.goto("/boards/default");
  const faces = region(page, "Ready").getByRole("listitem");
  await expect(faces.first()).toContainText("Card 1");

  await muster.stop();
  await expect(page.getByText("The connection to Muster is lost")).toBeVisible();
  await muster.json(["create", "Made while away", "--priority", "9"]);
  await muster.start("web", ["--port", new URL(muster.url).port]);
  await expect(faces.first()).toContainText("Made while away");
  await expect(page.getByRole("button", { name: "Ready 4" })).toBeVisible();
  await expect(page.getByText("The dispatcher is not running")).toBeVisible();
});

test("an admin sets up a board, a lane and a person in Settings", async ({ muster, pageFor, page: newcomer }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  await page.goto("/settings");
  await answer(page, "Add a board", { Name: "Café orders" }, "Add");
  await answer(page, "Archive");
  await press(page, "Restore");
  await page.getByRole("listitem").filter({ hasText: "cafe-orders" }).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Environment").fill("REGION=a=b");
  await page.getByLabel("Secrets").fill("HOOK=https://hooks.example/T0");
  await page.getByLabel("A reviewer must approve every card").check();
  await press(page, "Save");
  await expect(page.getByText("every card is reviewed")).toBeVisible();
  expect(await muster.call("boards.show", { board: "cafe-orders" })).toMatchObject({
    archived: false,
    env_names: ["HOOK", "REGION"],
    secret_names: ["HOOK"],
  });
  await page.getByRole("listitem").filter({ hasText: "cafe-orders" }).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("HOOK is a secret").uncheck();
  await page.getByLabel("REGION is a secret").check();
  await press(page, "Save");
  await expect
    .poll(() => muster.call("boards.show", { board: "cafe-orders" }))
    .toMatchObject({ secret_names: ["REGION"] });

  await page.getByRole("link", { name: "Lanes" }).click();
  await answer(page, "Add a lane", { Name: "disk", Command: "df -h" }, "Add");
  await answer(page, "Pause disk", { Reason: "Not today" }, "Pause");
  await answer(page, "Change slots", { Slots: "3" }, "Save");
  expect(await muster.call("fleet.status", {})).toMatchObject({
    slots: { total: 3 },
    lanes: [{ name: "disk", pause: { reason: "Not today" }, settings: { command: "df -h" } }],
  });

  await page.getByRole("link", { name: "People" }).click();
  await answer(page, "Add a person", { Name: "newcomer" }, "Add");
  await newcomer.goto(await page.getByLabel("Sign-in link").inputValue());
  await newcomer.getByRole("link", { name: "Skip for now" }).click();
  await expect(newcomer).toHaveURL(/boards\/default$/);
  await expect(newcomer.getByText("Set a password")).toBeVisible();
  await press(page, "Close");
  await answer(page, "Disable");
  await expect(newcomer.getByText("You are signed out")).toBeVisible();

  await page.getByRole("link", { name: "Account", exact: true }).click();
  await answer(page, "New token", { "What it is for": "Laptop" }, "Create");
  const token = await page.getByLabel("Copy the token now").inputValue();
  expect((await muster.call("me.show", {}, token)).name).toBe("chief");
});

test("an empty install offers the sample board, which runs and can be removed", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto("/");
  await expect(page.getByText("Dispatcher idle")).toBeVisible();
  await press(page, "Try the sample board");
  await expect(region(page, "Running").getByRole("listitem").first()).toBeVisible();
  await expect(region(page, "Blocked").getByRole("listitem").first()).toBeVisible();
  for (const name of ["Blocked", "Review"]) await expect(region(page, name)).toBeInViewport({ ratio: 1 });
  await press(page, "Switch between light and dark");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await answer(page, "Remove sample", {}, "Remove");
  await expect(page).toHaveURL(/boards\/default$/);
  await expect(page.getByRole("button", { name: "Try the sample board" })).toBeVisible();
  expect(errors).toEqual([]);
});
