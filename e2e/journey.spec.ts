import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { CHECKOUT, execute, expect, type Install, test } from "./support";

// Each worker waits for a file before it reports, so that the test, not the clock, decides when a step ends.
const WAIT = 'until [ -e "$GO/$MUSTER_RUN_ID" ]; do sleep 0.05; done';

const HISTORIAN = `set -e
git -c safe.directory='*' -C "$REPOSITORY" log --format=%s > subjects.txt
count=$(grep -c '' subjects.txt)
echo "Read $count commits"
${WAIT}
muster complete "$MUSTER_CARD" --summary "The history has $count commits." --artifact subjects.txt`;

const WRITER = `set -e
cat > context.md
echo "Drafting"
{ echo "# History report"; echo; grep -o 'The history has [0-9]* commits' context.md | head -n 1; } > report.md
if grep -q 'Name the first commit' context.md; then
  { echo; printf '    First: '; tail -n 1 "$MUSTER_INPUTS"/*/subjects.txt; } >> report.md
fi
${WAIT}
muster request-review "$MUSTER_CARD" --summary "Draft from run $MUSTER_RUN_ID" --artifact report.md`;

/** This repository's history, or a short one made here for a copy of the source that has none. */
async function findHistory(muster: Install) {
  const own = existsSync(join(CHECKOUT, ".git"));
  const repository = own ? CHECKOUT : muster.makeFolder("repository");
  const git = (...args: string[]) =>
    execute("git", ["-c", "safe.directory=*", "-c", "user.name=test", "-c", "user.email=test@localhost", ...args], {
      cwd: repository,
      env: muster.env,
    });
  if (!own) {
    await git("init");
    for (const subject of ["Begin", "Go on"]) await git("commit", "--allow-empty", "-m", subject);
  }
  return { repository, subjects: (await git("log", "--format=%s")).stdout.trimEnd().split("\n") };
}

async function fileCard(page: Page, title: string, lane: string, parent?: string) {
  await page.getByRole("link", { name: "New card" }).click();
  await page.getByLabel("What do you want done?").fill(title);
  await page.getByLabel("Who should do it?").selectOption(lane);
  if (parent) {
    await page.getByText("More options").click();
    await page.getByLabel("Cards to wait for").fill(parent);
  }
  await expect(page.getByText(parent ? "Work starts once the cards" : "Work starts now.")).toBeVisible();
  await page.getByRole("button", { name: "Create card" }).click();
  await expect(page.getByRole("heading", { level: 1, name: title })).toBeVisible();
  return page.url().split("/").at(-1) as string;
}

test("a card goes from the form to an approved result, and a second browser sees each step", async ({
  muster,
  pageFor,
}) => {
  const { repository, subjects } = await findHistory(muster);
  const go = muster.makeFolder("go");
  const finishRun = (id: number) => writeFileSync(join(go, String(id)), "");
  await muster.call("lanes.add", { name: "historian", command: HISTORIAN, env: { GO: go, REPOSITORY: repository } });
  await muster.call("lanes.add", { name: "writer", command: WRITER, env: { GO: go } });
  const lead = await pageFor(await muster.addPerson("lead", "orchestrator"));
  const reviewer = await pageFor(await muster.addPerson("reviewer", "reviewer"));
  const watcher = await pageFor(await muster.addPerson("watcher", "viewer"));
  const column = (name: string) => watcher.getByRole("region", { name, exact: true });

  await watcher.goto("/boards/default");
  await expect(watcher.getByText("No cards yet")).toBeVisible();
  const reloads: string[] = [];
  watcher.on("request", (request) => {
    if (/\/boards[/.]/.test(request.url())) reloads.push(request.url());
  });
  await reviewer.goto("/review");
  await expect(reviewer.getByText("Nothing waits for review")).toBeVisible();

  await lead.goto("/");
  const parent = await fileCard(lead, "Read the git history", "historian");
  await expect(lead.getByRole("log")).toContainText(`Read ${subjects.length} commits`);
  await expect(column("Running")).toContainText("Read the git history");
  await expect(column("Running")).toContainText(`Read ${subjects.length} commits`);

  const child = await fileCard(lead, "Write the history report", "writer", parent);
  await expect(column("Todo")).toContainText(`Waits for ${parent} (running)`);

  finishRun(1);
  await expect(column("Running")).toContainText("Write the history report");
  await expect(column("Done")).toHaveText("Done 1");

  finishRun(2);
  await expect(column("Review")).toContainText("Write the history report");
  await expect(lead.getByRole("region", { name: "Status" })).toContainText("Waits for review");
  await expect(lead.getByRole("button", { name: "Approve" })).toHaveCount(0);
  await expect(reviewer.getByRole("region", { name: "The system checked" })).toContainText("Artifact report.md");
  await expect(reviewer.getByRole("region", { name: "The agent says" })).toContainText("Draft from run 2");
  await expect(reviewer.getByRole("heading", { name: "History report", exact: true })).toBeVisible();
  await expect(reviewer.getByText(`The history has ${subjects.length} commits`)).toBeVisible();

  await reviewer.getByRole("button", { name: "Request changes" }).click();
  await reviewer.getByLabel("What should change").fill("Name the first commit.");
  await reviewer.getByRole("dialog").getByRole("button", { name: "Request changes" }).click();
  await expect(column("Running")).toContainText("Write the history report");
  await expect(lead.getByRole("region", { name: "Activity" })).toContainText("Name the first commit.");
  await expect(reviewer.getByText("Nothing waits for review")).toBeVisible();

  finishRun(3);
  await expect(column("Review")).toContainText("Write the history report");
  await expect(reviewer.getByText(`First: ${subjects.at(-1)}`)).toBeVisible();
  await reviewer.getByRole("button", { name: "Approve" }).click();

  await expect(column("Done")).toContainText("Done 2");
  await expect(column("Done")).toContainText("Write the history report");
  await expect(lead.getByRole("region", { name: "Activity" })).toContainText("reviewer approved the result");
  expect(reloads).toEqual([]);
  const { task, runs } = await muster.show(child);
  expect(task).toMatchObject({ status: "done", created_by: "lead" });
  expect(runs.map((run) => run.outcome)).toEqual(["review_requested", "review_requested"]);
});
