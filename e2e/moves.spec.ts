import type { Locator, Page, Request } from "@playwright/test";
import { expect, test } from "./support";
import { actionId } from "./support/surfaces";

const column = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const face = (within: Page | Locator, id: string) => within.locator(`[data-movable="${id}"]`);
const inHand = (page: Page) => page.locator("[data-in-hand]");

async function middleOf(locator: Locator) {
  const { x, y, width, height } = (await locator.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  return { x: x + width / 2, y: y + height / 2 };
}

async function open(page: Page, query = "") {
  await page.goto(`/boards/default${query}`);
  await expect(page.getByRole("button", { name: "Switch between light and dark" })).toBeEnabled();
}

/** Holds back the requests that match, until the returned function is called. */
async function holdBack(page: Page, matches: (request: Request) => boolean) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/*", async (route) => {
    if (matches(route.request())) await released;
    await route.fallback();
  });
  return release;
}

async function lift(page: Page, id: string) {
  await expect(face(page, id)).toHaveAttribute("aria-busy", "false");
  const { x, y } = await middleOf(face(page, id));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 12, y + 12, { steps: 3 });
  await expect(inHand(page)).toBeVisible();
}

async function dropOn(page: Page, target: Locator, name?: string) {
  const { x, y } = await middleOf(target);
  await page.mouse.move(x, y, { steps: 4 });
  await expect(page.getByRole("status").filter({ hasText: /^Over / })).toContainText(
    name ?? (await target.getAttribute("aria-label")) ?? "",
  );
  await page.mouse.up();
}

test("a drop shows at once, asks for a reason where one is needed, and snaps back when refused", async ({
  muster,
  pageFor,
}) => {
  const parent = await muster.addCard({ title: "The parent", triage: true });
  const child = await muster.addCard({ title: "The child", parents: [parent.id] });
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page);

  const answer = await holdBack(page, (request) => request.url().endsWith("cards.move"));
  await lift(page, parent.id);
  await expect(column(page, "Done")).toHaveCSS("opacity", "0.35");
  await expect(column(page, "Ready")).toHaveCSS("opacity", "1");
  await dropOn(page, column(page, "Ready"));
  await expect(face(column(page, "Ready"), parent.id)).toContainText("Not confirmed yet");
  expect(await muster.status(parent.id)).toBe("triage");
  answer();
  await expect.poll(() => muster.status(parent.id)).toBe("ready");

  await lift(page, parent.id);
  await dropOn(page, column(page, "Blocked"));
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(face(column(page, "Ready"), parent.id)).toBeVisible();
  await lift(page, parent.id);
  await dropOn(page, column(page, "Blocked"));
  await page.getByLabel("What stands in the way").fill("No budget yet");
  await page.getByRole("button", { name: "Block", exact: true }).click();
  await expect(face(column(page, "Blocked"), parent.id)).toContainText("No budget yet");

  await lift(page, child.id);
  await dropOn(page, column(page, "Ready"));
  await expect(page.getByText("It waits for “The parent”")).toBeVisible();
  await expect(face(column(page, "Todo"), child.id)).toBeVisible();
  await page.getByRole("link", { name: `Open ${parent.id}` }).click();
  await expect(page.getByRole("heading", { level: 1, name: "The parent" })).toBeVisible();
});

test("a drop that only the server can refuse snaps back too", async ({ muster, pageFor }) => {
  const { id } = await muster.addCard();
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page);
  await page.route("**/cards.move", async (route) => {
    await muster.call("cards.block", { id, reason: "Got there first" });
    await route.continue();
  });

  await lift(page, id);
  await dropOn(page, column(page, "Triage"));

  await expect(page.getByText("it went from ready to blocked")).toBeVisible();
  await expect(face(column(page, "Blocked"), id)).toBeVisible();
  await expect(face(column(page, "Triage"), id)).toHaveCount(0);
});

test("a reviewer's drop on Done shows the hand-off before it approves", async ({ muster, pageFor }) => {
  const { id } = await muster.addCard();
  await muster.call("cards.requestReview", { id, summary: "All twelve rows match" });
  const page = await pageFor(await muster.addPerson("young", "reviewer"));
  await open(page);

  await lift(page, id);
  await dropOn(page, column(page, "Done"));
  await expect(page.getByRole("dialog")).toContainText("All twelve rows match");
  await page.getByRole("button", { name: "Approve", exact: true }).click();

  await expect.poll(() => muster.status(id)).toBe("done");
});

test("the server says where a card may go, and why not", async ({ muster, pageFor }) => {
  const author = await muster.addPerson("young", "admin");
  const { id } = await muster.addCard();
  await muster.call("cards.requestReview", { id, summary: "My work" }, author.token);
  const page = await pageFor(author);
  await open(page);

  await lift(page, id);
  await expect(column(page, "Done")).toHaveCSS("opacity", "0.35");
  await expect(column(page, "Blocked")).toHaveCSS("opacity", "1");
  await dropOn(page, column(page, "Done"));

  await expect(page.getByText("Another reviewer must.")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("a card's moves follow a pause and its lane's slots, and go through their own actions", async ({
  muster,
  pageFor,
}) => {
  await muster.call("lanes.add", { name: "desk", kind: "manual", slots: 1 });
  const [{ id }, rival] = [await muster.addCard({ assignee: "desk" }), await muster.addCard({ assignee: "desk" })];
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page, `/cards/${id}`);
  const button = (name: string) => column(page, "Status").getByRole("button", { name, exact: true });
  async function move(label: string, action: string, reason?: string) {
    await button(label).click();
    if (reason) await page.getByRole("dialog").getByRole("textbox").fill(reason);
    const sent = page.waitForRequest((request) => "next-action" in request.headers());
    await page.getByRole("dialog").getByRole("button", { name: label, exact: true }).click();
    expect((await sent).headers()["next-action"]).toBe(actionId(action));
    await expect(page.getByRole("dialog")).toHaveCount(0);
  }

  await expect(button("Claim")).toBeVisible();
  await muster.call("fleet.pause", { board: "default" });
  await expect(button("Claim")).toHaveCount(0);
  await muster.call("fleet.resume", { board: "default" });
  await expect(button("Claim")).toBeVisible();
  await muster.call("cards.claim", { id: rival.id });
  await expect(button("Claim")).toHaveCount(0);
  await muster.call("cards.complete", { id: rival.id });

  await move("Claim", "claimCard");
  await move("Block", "blockCard", "No paper");
  await move("Unblock", "unblockCard", "There is some now");
  await move("Claim", "claimCard");
  await move("Request review", "requestReview");
  expect(await muster.status(id)).toBe("review");
});

test("the keyboard selects cards and carries them to a column", async ({ muster, pageFor }) => {
  const cards = [await muster.addCard({ triage: true }), await muster.addCard({ triage: true })];
  const left = await muster.addCard({ triage: true });
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page);

  for (const { id } of cards) await face(page, id).getByRole("link").press("x");
  await expect(page.getByText("2 selected")).toBeVisible();
  // A busy page handles keys before timers, so no key may depend on one.
  await page.evaluate(() => {
    const later = window.setTimeout;
    Object.assign(window, {
      setTimeout: (work: () => void, delay?: number) => (delay === undefined ? 0 : later(work, delay)),
    });
  });
  await page.keyboard.press("Space");
  await expect(page.getByText("Over Triage.")).toBeAttached();
  await page.keyboard.press("ArrowRight");
  await expect(page.getByText("Over Ready.")).toBeAttached();
  await page.keyboard.press("Space");

  for (const { id } of cards) await expect.poll(() => muster.status(id)).toBe("ready");
  const carried = face(column(page, "Ready"), cards[1].id);
  await expect(carried).toHaveAttribute("aria-busy", "false");
  await expect(carried.getByRole("link")).toBeFocused();
  expect(await muster.status(left.id)).toBe("triage");

  // The focus follows a card through a dialog, and through another's move, and goes next door if the card is folded away.
  await page.keyboard.press("Space");
  await expect(page.getByText("Over Ready.")).toBeAttached();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByText("Over Scheduled.")).toBeAttached();
  await page.keyboard.press("Space");
  await page.getByRole("dialog").getByRole("button", { name: "Schedule" }).press("Enter");
  await expect(face(column(page, "Scheduled"), cards[1].id).getByRole("link")).toBeFocused();
  await muster.call("cards.unblock", { id: cards[1].id });
  await expect(carried.getByRole("link")).toBeFocused();
  await page.keyboard.press("x");
  const moveTo = column(page, "Selected cards").getByRole("button", { name: "Move to" });
  await moveTo.press("Enter");
  await expect(moveTo).toBeEnabled();
  await page.getByRole("menuitem", { name: "Archived" }).press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Archive" }).press("Enter");
  await expect(face(page, cards[0].id).getByRole("link")).toBeFocused();
});

test("a range of cards is assigned and archived together", async ({ muster, pageFor }) => {
  await muster.call("lanes.add", { name: "desk", kind: "manual" });
  const ids: string[] = [];
  for (let count = 0; count < 3; count++) ids.push((await muster.addCard()).id);
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  const selectAll = async () => {
    await face(page, ids[0]).hover();
    await page.getByLabel(`Select ${ids[0]}`).check();
    await face(page, ids[2]).click({ modifiers: ["Shift"] });
  };
  const bar = column(page, "Selected cards");
  await open(page);

  await selectAll();
  await bar.getByRole("button", { name: "Assign" }).click();
  await page.getByRole("dialog").getByLabel("To").selectOption("desk");
  await page.getByRole("dialog").getByRole("button", { name: "Assign" }).click();
  await expect(face(page, ids[1])).toContainText("desk");
  await expect(bar).toHaveCount(0);
  await selectAll();
  await bar.getByRole("button", { name: "Move to" }).click();
  await page.getByRole("menuitem", { name: "Archived" }).click();
  await page.getByRole("dialog", { name: "Archive 3 cards" }).getByRole("button", { name: "Archive" }).click();

  for (const id of ids) await expect.poll(() => muster.status(id)).toBe("archived");
});

test("the dialog that assigns a selected card stays open when the card starts", async ({ muster, pageFor }) => {
  const { id } = await muster.addCard();
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page);
  await face(page, id).getByRole("link").press("x");
  await column(page, "Selected cards").getByRole("button", { name: "Assign" }).click();

  const answered = page.waitForResponse(/boards\.moves/);
  await muster.call("cards.claim", { id });
  await (await answered).finished();
  await page.getByRole("dialog").getByLabel("To").selectOption("min");
  await page.getByRole("dialog").getByRole("button", { name: "Assign" }).click();

  await expect(page.getByRole("dialog")).toContainText("it went from ready to running");
});

test("a selected card can be started once its lane has a free slot", async ({ muster, pageFor }) => {
  await muster.call("lanes.add", { name: "desk", kind: "manual", slots: 1 });
  const [{ id }, rival] = [await muster.addCard({ assignee: "desk" }), await muster.addCard({ assignee: "desk" })];
  await muster.call("cards.claim", { id: rival.id });
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page);
  await face(page, id).getByRole("link").press("x");
  await column(page, "Selected cards").getByRole("button", { name: "Move to" }).click();
  const running = page.getByRole("menuitem", { name: "Running" });
  await expect(running).toContainText("why not?");

  await muster.call("cards.complete", { id: rival.id });

  await expect(running).not.toContainText("why not?");
});

test("a large selection moves whole, although the page asks about only part of it", async ({ muster, pageFor }) => {
  const ids: string[] = [];
  for (let count = 0; count < 28; count++) ids.push((await muster.addCard({ triage: count < 14 })).id);
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  const asked: number[] = [];
  page.on("response", (response) => {
    if (response.url().includes("boards.moves")) asked.push(response.request().postDataJSON().ids.length);
  });
  await open(page);

  for (const id of ids) await face(page, id).getByRole("link").press("x");
  await column(page, "Selected cards").getByRole("button", { name: "Move to" }).click();
  await page.getByRole("menuitem", { name: "Archived" }).click();
  await page.getByRole("dialog", { name: "Archive 28 cards" }).getByRole("button", { name: "Archive" }).click();

  for (const id of ids) await expect.poll(() => muster.status(id)).toBe("archived");
  expect(Math.max(...asked)).toBe(25);
});

test("in the list, a group's rows take a drop, and so does the tray", async ({ muster, pageFor }) => {
  const draft = await muster.addCard({ triage: true });
  const ready = await muster.addCard();
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page, "?view=list");

  await lift(page, draft.id);
  await dropOn(page, face(page, ready.id), "Ready");
  await expect.poll(() => muster.status(draft.id)).toBe("ready");
  await lift(page, ready.id);
  await dropOn(page, column(page, "Drop on a column").getByText("Triage"), "Triage");
  await expect.poll(() => muster.status(ready.id)).toBe("triage");
});

test("a finger holds a card, and drops it on the tray", async ({ muster, pageFor }) => {
  const { id } = await muster.addCard({ triage: true });
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const page = await pageFor(await muster.addPerson("min", "orchestrator"), phone);
  await open(page);
  const screen = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: { x: number; y: number }[]) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints });

  await touch("touchStart", await middleOf(face(page, id)));
  const ready = column(page, "Drop on a column").getByText("Ready");
  await expect(ready).toBeVisible();
  await touch("touchMove", await middleOf(ready));
  await expect(page.getByText("Over Ready.")).toBeAttached();
  await touch("touchEnd");

  await expect.poll(() => muster.status(id)).toBe("ready");
});

test("a drop lands under the pointer while columns fold, lanes grow and a banner appears", async ({
  muster,
  pageFor,
}) => {
  for (const name of ["desk", "shop"]) await muster.call("lanes.add", { name, kind: "manual" });
  const draft = await muster.addCard({ assignee: "desk", triage: true });
  const { id } = await muster.addCard({ assignee: "shop", initial_status: "blocked" });
  const parked = await muster.addCard({ assignee: "shop" });
  await muster.call("cards.schedule", { id: parked.id });
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page, "?group=lane");
  const cell = (lane: string, name: string) => column(page, lane).getByRole("group", { name, exact: true });
  const target = cell("shop", "Scheduled");
  const place = await target.boundingBox();

  await lift(page, id);
  const { x, y } = await middleOf(target);
  await page.mouse.move(x, y, { steps: 4 });
  // Triage empties, Ready opens, and the lane above grows.
  await muster.call("fleet.pause", { board: "default", reason: "Stocktaking" });
  for (let count = 0; count < 3; count++) await muster.addCard({ assignee: "desk" });
  await muster.call("cards.promote", { id: draft.id });
  await expect(page.getByText("This board is paused")).toBeAttached();
  // If Ready's count has come before its cards, the page does not load them until it shows that column.
  await expect(face(cell("desk", "Triage"), draft.id)).toContainText(/Now in Ready|No longer here/);
  expect(await target.boundingBox()).toEqual(place);
  await page.mouse.up();
  await page.getByRole("dialog").getByRole("button", { name: "Schedule" }).click();
  await expect.poll(async () => (await muster.show(id)).task).toMatchObject({ status: "scheduled", assignee: "shop" });
  await expect(face(cell("desk", "Ready"), draft.id)).toBeVisible();

  // A card that has moved while in the hand is not as it was picked up.
  await lift(page, draft.id);
  await muster.call("cards.requestReview", { id: draft.id, summary: "Done, I think" });
  await expect(face(page, draft.id)).toContainText("Now in Review");
  await dropOn(page, cell("desk", "Triage"));
  await expect(page.getByText("it went from ready to review")).toBeVisible();

  // A pointer that rests holds nothing back.
  await face(page, parked.id).hover();
  await muster.call("cards.unblock", { id: parked.id });
  await expect(face(cell("shop", "Ready"), parked.id)).toBeVisible();
});

test("no slow request holds up a move", async ({ muster, pageFor }) => {
  const ids: string[] = [];
  for (let count = 0; count < 4; count++) ids.push((await muster.addCard()).id);
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page);
  // Completing is a server action, which Next would queue behind any other, and behind a navigation.
  async function complete(id: string) {
    await lift(page, id);
    await dropOn(page, column(page, "Done"));
    await page.getByRole("dialog").locator("[type=submit]").click();
  }
  const isAction = (request: Request) => "next-action" in request.headers();
  const isNavigation = (request: Request) => "rsc" in request.headers();

  const answer = await holdBack(page, (request) => isAction(request) || request.url().endsWith("boards.moves"));
  const action = page.waitForRequest(isAction);
  await complete(ids[0]);
  await action;
  await page.keyboard.press("Escape");
  await lift(page, ids[1]);
  await dropOn(page, column(page, "Triage"));
  await expect(face(column(page, "Triage"), ids[1])).toHaveAttribute("aria-busy", "false");
  await complete(ids[2]);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await Promise.all(ids.map((id) => muster.status(id)))).toEqual(["ready", "triage", "done", "ready"]);
  answer();
  await expect(column(page, "Done").getByRole("button", { name: "Done 2" })).toBeVisible();

  await holdBack(page, isNavigation);
  const navigation = page.waitForRequest(isNavigation);
  await page.evaluate("next.router.push('/fleet')");
  await navigation;
  await complete(ids[3]);
  await expect.poll(() => muster.status(ids[3])).toBe("done");
});

test("a selection is only what is shown, and an edit outlasts its card's move", async ({ muster, pageFor }) => {
  const [one, two] = [await muster.addCard({ title: "One", tenant: "Acme" }), await muster.addCard({ title: "Two" })];
  const page = await pageFor(await muster.addPerson("min", "orchestrator"));
  await open(page);
  const link = ({ id }: { id: string }) => face(page, id).getByRole("link");
  const bar = column(page, "Selected cards");

  for (const card of [one, two]) await link(card).press("x");
  await bar.getByRole("button", { name: "Priority" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toContainText(["One", "Two"]);
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByLabel("Filter by tenant").fill("acme");
  await expect(bar.getByRole("listitem")).toHaveText(["“One”"]);
  await page.getByLabel("Filter by tenant").fill("nobody");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await expect(link(two)).toBeVisible();
  await expect(bar).toHaveCount(0);

  const title = page.getByLabel("Title", { exact: true });
  await link(one).press("e");
  await expect(title).toBeFocused();
  await page.keyboard.type("Pay ");
  await muster.call("cards.block", { id: one.id, reason: "No funds" });
  await muster.call("cards.edit", { id: one.id, title: "Theirs", priority: 4 });
  await expect(face(column(page, "Blocked"), one.id)).toContainText("Theirs");
  await page.keyboard.type("five vendors");
  await expect(title).toHaveValue("Pay five vendors");
  await page.keyboard.press("Escape");
  await expect(link(one)).toBeFocused();
  await page.keyboard.press("e");
  await expect(title).toHaveValue("Pay five vendors");
  await title.press("Enter");
  await expect(page.getByText('is now "Theirs"')).toBeVisible();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(link(one)).toContainText("Pay five vendors");
  await expect(title).toHaveCount(0);

  await link(one).press("a");
  await page.getByLabel("Assignee", { exact: true }).selectOption("min");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await muster.show(one.id)).task).toMatchObject({ assignee: "min", priority: 4 });

  // In a dialog, Enter on a list sends nothing. A second press on Unblock stops no worker who has begun since.
  const dialog = page.getByRole("dialog");
  await link(one).press("x");
  await bar.getByRole("button", { name: "Assign" }).click();
  await dialog.getByRole("combobox").dispatchEvent("keydown", { key: "Enter" });
  await dialog.getByRole("button", { name: "Cancel" }).click();
  expect((await muster.show(one.id)).task.assignee).toBe("min");
  await bar.getByRole("button", { name: "Move to" }).click();
  await page.getByRole("menuitem", { name: "Ready" }).click();
  await dialog.getByRole("textbox").fill("There are funds now");
  await muster.call("cards.unblock", { id: one.id });
  await muster.call("cards.assign", { id: one.id, assignee: null });
  await muster.call("cards.claim", { id: one.id });
  for (let press = 0; press < 2; press++) {
    const answered = page.waitForResponse(/cards\.move/);
    await dialog.getByRole("button", { name: "Unblock" }).click();
    expect((await answered).status()).toBe(409);
    await expect(dialog.getByRole("alert")).toContainText("it went from blocked to running");
  }
  expect(await muster.status(one.id)).toBe("running");
});
