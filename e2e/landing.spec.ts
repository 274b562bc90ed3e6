import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./support";
import { makeRepository } from "./support/repository";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const confirm = (page: Page, name: string) => page.getByRole("dialog").getByRole("button", { name }).click();

// It stashes its work and hands off, and puts that right once it is told.
const MAKER = `set -e
case "$(cat)" in
  *"Add b"*stash*) git stash pop; touch debug.log ;;
  *"Add b"*) echo b > b.txt; git stash --include-untracked ;;
  *"Change a"*) echo two > a.txt ;;
  *) touch "$MUSTER_CARD.txt" ;;
esac`;

async function photograph(page: Page, name: string) {
  if (!process.env.MUSTER_SHOTS) return;
  for (const width of [390, 1366]) {
    await page.setViewportSize({ width, height: 844 });
    await page.screenshot({
      animations: "disabled",
      path: join(process.env.MUSTER_SHOTS, `landing-${name}-${width}.png`),
    });
  }
}

test("work is left unlanded, noticed, held up, landed and reverted", async ({ muster, pageFor }) => {
  const repo = await makeRepository(muster, "shop", { "a.txt": "one\n", ".gitignore": "*.log\n" });
  await muster.call("lanes.add", { name: "maker", command: MAKER, finish_on_exit: true });
  const place = { assignee: "maker", workspace_kind: "worktree", workspace_path: repo.path } as const;
  const add = async (title: string, more = {}) =>
    (await muster.addCard({ ...place, gates: ["true"], title, ...more })).id;
  const reaches = (id: string, state: object) =>
    expect.poll(async () => (await muster.show(id)).task).toMatchObject(state);
  const parent = await add("Change a");
  const child = await add("Add b", { parents: [parent] });
  const page = await pageFor(await muster.addPerson("reviewer", "reviewer"));

  await test.step("an approval without landing shows on the board, and in the child's diff", async () => {
    await reaches(parent, { status: "review" });
    await page.goto("/review");
    await expect(button(page, "Approve without landing")).toBeEnabled();
    await page.keyboard.press("w");
    await confirm(page, "Approve without landing");
    await expect(region(page, "Changes")).toContainText(`It includes the work of ${parent}`);
    await expect(region(page, "Diff")).toContainText(new RegExp(`a\\.txt\\s+From ${parent}`));
    await expect(region(page, "Changes")).toContainText("git ignores them: debug.log");
    await expect(page.getByText(/An earlier hand-off of this run was refused.*stash/)).toBeVisible();
    await photograph(page, "review");

    await page.goto("/boards/default");
    await expect(page.getByText("The work of 1 card has not landed.")).toBeVisible();
    await button(page, "Show it").click();
    await expect(region(page, "Done")).toContainText(/Change a.*Not landed on main/);
    await photograph(page, "board");
  });

  await test.step("a landing that the person's own edit holds up says why, and is tried again", async () => {
    repo.put("a.txt", "an edit of my own\n");
    await page.goto(`/boards/default/cards/${parent}`);
    await button(page, "Land on main").click();
    await confirm(page, "Land on main");
    await expect(region(page, "Status")).toContainText(/Could not land on main: .*a\.txt/);
    await page.goto(`/review?card=${child}`);
    await button(page, "Approve and land on main").click();
    await expect(page.getByText("“Add b” could not land on main")).toBeVisible();
    await expect(region(page, "Landing")).toContainText("a.txt");
    await photograph(page, "failed");

    await repo.git("checkout", "a.txt");
    await button(page, "Try again to land on main").click();
    await expect(page.getByText("“Add b” has landed on main")).toBeVisible();
    await reaches(parent, { landing: "landed" });
  });

  await test.step("the list of runs leads to a landing's log", async () => {
    await page.goto("/runs");
    await page.getByRole("link", { name: /Add b.*Landing.*Completed/ }).click();
    await expect(region(page, "Landing").getByRole("log")).toContainText("onto main");
    await photograph(page, "card");
  });

  await test.step("a batch lands, and then a revert", async () => {
    await button(page, "Revert").click();
    await confirm(page, "Revert");
    await expect(page.getByText("comes to review once it is checked")).toBeVisible();
    const [one, two] = [await add("One"), await add("Two")];
    for (const id of [one, two]) await reaches(id, { status: "review" });
    await page.goto("/review");
    await page.getByRole("link", { name: /Revert: Add b/ }).click();
    await expect(region(page, "Diff")).toContainText("-b");
    await expect(region(page, "Changes")).toContainText("1 file changed");
    for (const name of ["One", "Two"]) await page.getByLabel(`Select ${name}`).check();
    await button(page, "Approve and land 2").click();
    await expect(page.getByRole("dialog")).toContainText("Onelands on main");
    await photograph(page, "batch");
    await confirm(page, "Approve and land");
    await expect(page.getByText("“Two” has landed on main")).toBeVisible();
    await page.keyboard.press("a");
    await expect(page.getByText("“Revert: Add b” has landed on main")).toBeVisible();
    expect((await repo.git("ls-files")).split("\n")).toEqual(
      [".gitignore", "a.txt", `${one}.txt`, `${two}.txt`].sort(),
    );
  });
});
