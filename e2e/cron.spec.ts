import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";

test("a confirmed blueprint makes a card that runs, and its notice reaches a receiver that was down", async ({
  muster,
  pageFor,
}) => {
  test.slow();
  let down = true;
  const refused: string[] = [];
  const received: string[] = [];
  const receiver = createServer(async (request, response) => {
    const body = await text(request);
    (down ? refused : received).push(body);
    response.writeHead(down ? 503 : 204).end();
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  try {
    const host = `127.0.0.1:${(receiver.address() as AddressInfo).port}`;
    await muster.call("network.update", { add: [host] });
    await muster.call("targets.add", { address: "webhook:ops", location: `http://${host}/notices` });
    await muster.call("lanes.add", {
      name: "counter",
      command: 'muster complete "$MUSTER_CARD" --summary "412 crates"',
    });
    const page = await pageFor(await muster.addPerson("chief", "admin"), { timezoneId: "Asia/Seoul" });

    await page.goto("/cron");
    await page.getByRole("link", { name: "Start from a blueprint" }).click();
    await page.getByLabel("Search blueprints").fill("recurring");
    await page.getByRole("link", { name: /Recurring card/ }).click();
    await page.getByLabel("Title").fill("Count the stock");
    await page.getByLabel("Lane").selectOption("counter");
    await page.getByLabel("Report to", { exact: true }).fill("webhook:ops");
    await page.getByRole("button", { name: "Read the plan" }).click();
    const plan = page.getByRole("dialog");
    await expect(plan).toContainText("for counter");
    await expect(plan).toContainText("the webhook ops");
    await expectAccessible(page);
    expect(await muster.call("jobs.list", {})).toEqual([]);
    await plan.getByRole("button", { name: "Confirm" }).click();

    await page.getByRole("button", { name: "Run now" }).click();
    await expect(page.getByRole("link", { name: /Open the card/ })).toBeVisible();
    const [job] = await muster.call("jobs.list", {});
    expect(job).toMatchObject({ state: "scheduled", timezone: "Asia/Seoul", owner: "chief" });
    await expect.poll(() => muster.status(job.last?.task_id ?? "")).toBe("done");
    await expect.poll(() => refused.length).toBeGreaterThan(0);
    down = false;
    await expect.poll(() => received.join(), { timeout: 60_000 }).toContain("412 crates");
  } finally {
    receiver.close();
  }
});

test("an agent's request waits in the inbox until it is confirmed there", async ({ muster, pageFor }) => {
  const body = JSON.stringify({
    board: "default",
    schedule: "every 2h",
    card: { title: "Sweep the logs" },
    confirm: true,
  });
  const script = `fetch(process.env.MUSTER_URL + "/api/v1/operations/jobs.create", { method: "POST", body: process.env.JOB,
    headers: { authorization: "Bearer " + process.env.MUSTER_TOKEN, "content-type": "application/json" } })`;
  const env = { JOB: body, NODE: process.execPath };
  await muster.call("lanes.add", { name: "planner", command: `"$NODE" -e '${script}'`, env, finish_on_exit: true });
  const page = await pageFor(await muster.addPerson("lead", "orchestrator"));
  await page.goto("/inbox");
  await muster.addCard({ title: "Keep the logs small", assignee: "planner" });

  await expect(page.getByText("Make the card “Sweep the logs”")).toBeVisible();
  expect(await muster.call("jobs.list", {})).toMatchObject([{ state: "pending", next_run_at: null }]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Confirm" }).click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  expect(await muster.call("jobs.list", {})).toMatchObject([{ state: "scheduled", owner: "lead" }]);
});

test("a script job is written, run, read, edited and paused", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  await page.goto("/cron/new");
  await page.getByLabel("At each due time").selectOption("script");
  await page.getByLabel("Name", { exact: true }).fill("Disk probe");
  await page.getByLabel("Or a shell line").fill("echo '<b>81%</b> full'");
  await page.getByLabel("Schedule", { exact: true }).fill("weekdays at 9am");
  await expect(page.getByRole("list", { name: "Next runs" }).getByText(/09:00/)).toHaveCount(3);
  await page.getByRole("button", { name: "Read the plan" }).click();
  await page.getByRole("button", { name: "Confirm" }).click();

  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByRole("region", { name: /^Output of record/ })).toHaveText("<b>81%</b> full");
  await expect(page.getByRole("list", { name: "Deliveries" })).toContainText("Delivered");
  await expectAccessible(page);

  const [before] = await muster.call("jobs.list", {});
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Disk check");
  await page.getByRole("button", { name: "Read the plan" }).click();
  await page.getByRole("button", { name: "Confirm" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Disk check");
  expect(await muster.call("jobs.list", {})).toEqual([{ ...before, name: "Disk check", hash: expect.any(String) }]);

  await page.goto("/runs");
  await page.getByRole("link", { name: /Disk probe/ }).click();
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByText("Paused by chief")).toBeVisible();
});

test("two people edit a paused job, and lose nothing", async ({ muster, pageFor }) => {
  await muster.call("boards.create", { slug: "stock", name: "Stock" });
  const card = { title: "Count", body: "The top shelf", priority: 3 };
  const made = { board: "stock", schedule: "every 1h", card, workdir: muster.folder, lane: "old", confirm: true };
  const { id: job } = await muster.call("jobs.create", made);
  await muster.call("jobs.pause", { job });
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const [plan, confirm] = ["Read the plan", "Confirm"].map((name) => page.getByRole("button", { name }));

  await page.goto(`/cron/jobs/${job}/edit`);
  await expect(plan).toBeEnabled();
  await expect(page.getByText("has no runs until it is resumed")).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("Recount");
  await page.getByLabel("Card description").fill("Every shelf");
  await plan.click();
  await expect(confirm).toBeVisible();
  await muster.call("jobs.update", { job, card_changes: { title: "Tally", body: "No shelf" }, confirm: true });
  await confirm.click();
  await expect(page.getByRole("figure")).toContainText("No shelf");
  await page.reload();
  await expect(page.getByLabel("Card description")).toHaveValue("Every shelf");
  await plan.click();
  await expect(page.getByRole("figure")).toContainText("No shelf");
  await plan.click();
  await confirm.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Recount");
  expect(await muster.call("jobs.show", { job })).toMatchObject({
    state: "paused",
    workdir: muster.folder,
    lane: "old",
    card: { title: "Tally", body: "Every shelf", priority: 3 },
  });
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByText("Card pending")).toBeVisible();
  await muster.call("cards.archive", { id: (await muster.call("jobs.output", { job })).task_id });
  await expect(page.getByText("Card cancelled")).toBeVisible();

  await page.goto("/boards/stock");
  await expect(page.getByRole("button", { name: "Switch between light and dark" })).toBeEnabled();
  await page.goto("/cron/new");
  await expect(page.getByLabel("Board", { exact: true })).toHaveValue("stock");
});
