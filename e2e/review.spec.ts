import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { expect, type Install, test } from "./support";
import { makeRepository } from "./support/repository";

const BROKEN = "exports.sum = (a, b) => a - b;\n";
const FIXED = "exports.sum = (a, b) => a + b;\n";
const LAND = "Approve and land on main";
const GATE = "node sum.test.js";

// It claims success without doing anything, and does the work only once it has been shown the test's failure.
const MAKER = `set -e
context=$(cat)
case "$context" in
  *"Name the arguments"*) printf 'exports.sum = (left, right) => left + right;\\n' > src/sum.js ;;
  *AssertionError*) printf '%s\\n' '${FIXED.trim()}' > src/sum.js; echo 'Sums add up.' > NOTES.md ;;
esac
muster complete "$MUSTER_CARD" --summary "The test passes now."`;

async function makeProject(muster: Install) {
  const { path: repository } = await makeRepository(muster, "repository", {
    "src/sum.js": BROKEN,
    "sum.test.js": 'require("node:assert").equal(require("./src/sum.js").sum(2, 3), 5);\n',
  });
  const card = { assignee: "maker", workspace_kind: "worktree", workspace_path: repository } as const;
  return { card: { ...card, gates: [GATE] }, source: () => readFileSync(join(repository, "src/sum.js"), "utf8") };
}

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function openReview(muster: Install, page: Page, id: string) {
  await expect.poll(() => muster.status(id)).toBe("review");
  await page.goto(`/review?card=${id}`);
  await expect(button(page, LAND)).toBeEnabled();
}

for (const viewport of [
  { width: 1366, height: 768 },
  { width: 390, height: 844 },
]) {
  test(`a false claim is sent back by the gate, then fixed, judged and landed at ${viewport.width} px`, async ({
    muster,
    pageFor,
  }) => {
    const { card, source } = await makeProject(muster);
    const judge = await startModelServer();
    const findings = [1, 2].map((criterion) => ({ criterion, met: true, evidence: "The gate exits 0." }));
    judge.reply({ json: { verdict: "done", reason: "The diff fixes the operator.", findings } });
    await muster.call("models.add", {
      name: "second",
      model_id: "second-opinion",
      base_url: judge.url,
      roles: ["judge"],
    });
    await muster.call("lanes.add", { name: "maker", command: MAKER });
    const goal = { criteria: ["The test is unchanged"] };
    const { id } = await muster.addCard({ ...card, title: "Make the sum test pass", consequence: "standard", goal });
    const page = await pageFor(await muster.addPerson("reviewer", "reviewer"), { viewport });

    await openReview(muster, page, id).finally(judge.close);

    expect(judge.requests).toHaveLength(1);
    const checked = region(page, "The system checked");
    await expect(checked).toContainText(`${GATE} exit 0`);
    await expect(checked).toContainText(/Judge done.*second/);
    await expect(region(page, "Criteria")).toContainText("The test is unchangedThe gate exits 0.");
    await expect(region(page, "The agent says")).toContainText("The test passes now.");
    await expect(region(page, "Diff")).toContainText(`-${BROKEN.trim()}`);
    await expect(region(page, "Diff")).toContainText(`+${FIXED.trim()}`);
    await expect(page.getByRole("navigation", { name: "Changed files" })).toContainText("sum.js");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
    await expect(button(page, LAND)).toBeInViewport({ ratio: 1 });

    await page.getByText("Did not pass").click();
    await expect(checked.last()).toContainText(`${GATE} exit 1`);
    await checked.last().getByText("Output").click();
    await expect(checked.last().getByText("AssertionError")).toBeVisible();

    await expect(page.getByText(`An earlier hand-off of this run was refused. The gate ${GATE} failed.`)).toBeVisible();

    await button(page, LAND).click();
    await expect(page.getByText("Nothing waits for review")).toBeVisible();
    await expect(page.getByText("“Make the sum test pass” has landed on main")).toBeVisible();
    expect([await muster.status(id), source()]).toEqual(["done", FIXED]);
  });
}

test("line comments go back to the maker, a stale page cannot approve, and the second review lands", async ({
  muster,
  pageFor,
}) => {
  const { card, source } = await makeProject(muster);
  await muster.call("lanes.add", { name: "maker", command: MAKER });
  const { id } = await muster.addCard(card);
  const page = await pageFor(await muster.addPerson("first", "reviewer"));
  const stale = await pageFor(await muster.addPerson("second", "reviewer"));
  await openReview(muster, page, id);
  await openReview(muster, stale, id);

  await button(page, "Comment on line 1 of src/sum.js").click();
  await page.keyboard.type("Name the arguments");
  await page.reload();
  await expect(page.getByLabel("Comment at src/sum.js:1", { exact: true })).toHaveValue("Name the arguments");
  await expect(button(page, "Request changes (1)")).toBeEnabled();
  await button(stale, "Comment on line 1 of src/sum.js").click();
  await stale.keyboard.type("Too short");
  await page.keyboard.press("c");
  await page.getByRole("dialog").getByRole("button", { name: "Request changes" }).click();

  await expect(stale.getByText("The work changed while this page was open")).toBeVisible();
  expect((await muster.show(id)).comments.map((comment) => comment.body)).toEqual([
    `\`src/sum.js:1\`\n\n> \`${FIXED.trim()}\`\n\nName the arguments`,
  ]);
  await expect(region(stale, "Diff")).not.toContainText("left + right");
  await button(stale, LAND).click();
  await expect(stale.getByText("1 line comment will not be sent")).toBeVisible();
  await stale.getByRole("dialog").getByRole("button", { name: LAND }).click();
  await expect(stale.getByText("has a newer hand-off than the one that you read")).toBeVisible();
  await button(stale, "Cancel").click();
  expect(await muster.status(id)).toBe("review");

  // Only the reviewer who decided on the first hand-off is shown just what has changed since.
  await openReview(muster, page, id);
  await expect(region(page, "Diff")).toContainText("left + right");
  await expect(region(page, "Diff")).not.toContainText("NOTES.md");
  await button(page, "Whole diff").click();
  await expect(region(page, "Diff")).toContainText("NOTES.md");
  await button(stale, "Show the new hand-off").click();
  await expect(region(stale, "Diff")).toContainText("NOTES.md");
  await expect(stale.getByLabel("Comment at src/sum.js:1", { exact: true })).toBeHidden();
  await button(stale, "Request changes (1)").click();
  await expect(stale.getByLabel("Send this too")).not.toBeChecked();
  await stale.keyboard.press("Escape");
  await expect(stale.getByRole("dialog")).toBeHidden();
  await stale.keyboard.press("m");
  await stale.getByRole("dialog").getByRole("button", { name: LAND }).click();
  await expect(stale.getByText("has landed on main")).toBeVisible();
  expect([await muster.status(id), source()]).toEqual(["done", expect.stringContaining("left + right")]);
});

test("a long diff draws only what is in view, a changed test is flagged, and a table is rendered", async ({
  muster,
  pageFor,
}) => {
  const { card } = await makeProject(muster);
  const command = `seq 5000 | sed 's/.*/const value& = compute("row", &);/' > long.js; : > sum.test.js
    printf 'name,count\\n"a, b",2\\n' > z.csv
    muster complete "$MUSTER_CARD" --artifact z.csv`;
  await muster.call("lanes.add", { name: "maker", command });
  const { id } = await muster.addCard(card);
  const page = await pageFor(await muster.addPerson("reviewer", "reviewer"));
  await openReview(muster, page, id);

  await expect(region(page, "The system checked")).toContainText(/files that this gate names.*sum\.test\.js/);
  await expect(page.getByRole("cell", { name: "a, b" })).toBeVisible();
  await expect(region(page, "Diff").locator(".hljs-keyword").first()).toHaveText("const");
  await page.getByRole("navigation", { name: "Changed files" }).getByText("z.csv").click();
  await expect(region(page, "Diff")).toContainText("value5000");
  expect(await region(page, "Diff").locator("code").count()).toBeLessThan(150);

  await page.keyboard.press("b");
  await page.getByLabel("What stands in the way").fill("Legal must agree");
  await page.keyboard.press("Control+Enter");
  await expect.poll(() => muster.status(id)).toBe("blocked");
});

test("low-risk cards are approved together, and the rest by key", async ({ muster, pageFor }) => {
  await muster.call("lanes.add", { name: "maker", command: "echo Done", finish_on_exit: true });
  const add = async (title: string, gates: string[]) =>
    (await muster.addCard({ title, gates, assignee: "maker", review: true })).id;
  const ids = [await add("One", ["true"]), await add("Two", ["true"]), await add("Unchecked", [])];
  const statuses = () => Promise.all(ids.map((id) => muster.status(id)));
  await expect.poll(statuses).toEqual(["review", "review", "review"]);
  const page = await pageFor(await muster.addPerson("reviewer", "reviewer"));
  await page.goto("/review");

  await button(page, "Select 2 low-risk").click();
  await button(page, "Approve 2").click();
  await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("heading", { name: "Unchecked" })).toBeVisible();
  await expect.poll(statuses).toEqual(["done", "done", "review"]);

  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.press("a");
  await expect.poll(statuses).toEqual(["done", "done", "done"]);
});

test("the queue keeps its place, says what will start, and shows a change to what was asked", async ({
  muster,
  pageFor,
}) => {
  const ids = [];
  for (const title of ["One", "Two", "Three"]) {
    const { id } = await muster.addCard({ title });
    await muster.addCard({ title: `After ${title}`, parents: [id], triage: true });
    await muster.call("cards.requestReview", { id, summary: "Done" });
    ids.push(id);
  }
  const page = await pageFor(await muster.addPerson("reviewer", "reviewer"));
  await page.goto(`/review?card=${ids[1]}`);
  await expect(region(page, "Decision")).toContainText(
    "starts nothing. “After Two” will not start yet: it is in triage.",
  );

  await muster.call("cards.edit", { id: ids[1], body: "And the totals" });
  await expect(region(page, "Decision")).toContainText("The card’s body changed while this page was open.");
  await expect(button(page, "Approve")).toBeHidden();
  await button(page, "I have read the change").click();
  await button(page, "Approve").click();
  await expect(page.getByRole("heading", { name: "Three" })).toBeVisible();
  expect(await Promise.all(ids.map((id) => muster.status(id)))).toEqual(["review", "done", "review"]);
});
