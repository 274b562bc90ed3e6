import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { joinHost } from "./support/hosts";

test("an admin adds a host, widens what it may do, drains it, revokes it and removes it", async ({
  muster,
  pageFor,
}) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/hosts");
  await page.getByRole("button", { name: "Add a host" }).click();
  await dialog.getByLabel("Name", { exact: true }).fill("Lab");
  await dialog.getByLabel("only the lanes that I name").check();
  await dialog.getByLabel("Allowed lanes").fill("train");
  await dialog.getByRole("button", { name: "Make the line" }).click();
  const line = await page.getByLabel("Paste this line on lab").inputValue();
  expect(line).toContain(`muster runner --url ${muster.url} --join `);
  await expect(page.getByText(/expires in (1h|59m)/)).toBeVisible();
  await expectAccessible(page);

  const code = line.split(" ").at(-1);
  const host = await joinHost(muster, "box", { code, lanes: ["train", "deploy"], labels: ["gpu"] });
  await expect(page.getByText("The host lab has joined.")).toBeVisible();
  const row = page.getByRole("listitem", { name: "lab" });
  await expect(row).toContainText(/Up.*0 of 4 slots.*train 0\/2.*gpu.*the lane deploy, which is refused/);
  await row.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Allowed lanes").fill("train, deploy");
  await dialog.getByLabel("each board’s variables").check();
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText(/deploy 0\/2.*Gets the boards’ variables/);

  await page.goto("/settings/lanes");
  await page.getByRole("listitem").filter({ hasText: "train" }).getByRole("button", { name: "Edit" }).click();
  await expect(dialog).toContainText("muster runner lanes set train");
  await expect(dialog.getByLabel("Command")).toHaveCount(0);
  await dialog.getByLabel("Runs a day").fill("7");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toHaveCount(0);
  expect(await muster.json(["lanes", "show", "train"])).toMatchObject({ remote: true, settings: { daily_runs: 7 } });

  await page.goto("/fleet");
  await row.getByRole("button", { name: "Drain" }).click();
  await expect(row).toContainText("Drained");
  await expect(row.locator("[aria-busy]")).toHaveCount(0);
  await row.getByRole("button", { name: "Resume" }).click();
  await expect(row).not.toContainText("Drained");
  await host.stop();
  await expect(row).toContainText("Absent");
  for (const verb of ["Revoke", "Remove"]) {
    await row.getByRole("button", { name: verb }).click();
    await dialog.getByRole("button", { name: verb }).click();
    await expect(dialog).toHaveCount(0);
  }
  await expect(row).toHaveCount(0);
});

test("a form sets the confinement, and one that was left open does not undo another's choice", async ({
  muster,
  pageFor,
}) => {
  await muster.json(["lanes", "add", "build", "--command", "true"]);
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  const dialog = page.getByRole("dialog");
  const save = async () => {
    await dialog.getByRole("button", { name: "Save" }).click();
    await expect(dialog).toHaveCount(0);
  };
  const lane = async () => (await muster.json(["lanes", "show", "build"])).settings;
  const server = async () => (await muster.json(["hosts", "list"]))[0];

  await page.goto("/settings/lanes");
  const editLane = page.getByRole("listitem").filter({ hasText: "build" }).getByRole("button", { name: "Edit" });
  await editLane.click();
  await dialog.getByText("More options").click();
  await dialog.getByLabel("Confinement").selectOption("none");
  await save();
  await expect(page.getByText("Not confined")).toBeVisible();
  await editLane.click();
  await muster.json(["lanes", "set", "build", "--confine", "strict", "--network", "none"]);
  await dialog.getByLabel("Description").fill("Builds");
  await save();
  expect(await lane()).toMatchObject({ confine: "strict", network: [] });

  await page.goto("/settings/hosts");
  const editHost = page.getByRole("button", { name: "Edit the host local" });
  await editHost.click();
  await muster.json(["hosts", "set", "local", "--confine", "strict"]);
  await dialog.getByLabel("Labels").fill("gpu");
  await save();
  expect(await server()).toMatchObject({ confine: "strict", labels: ["gpu"] });
  await page.reload();
  await editHost.click();
  await dialog.getByLabel("Confinement").selectOption("standard");
  await save();
  expect(await server()).toMatchObject({ confine: "standard" });
});

test("a card goes to a host by label, says when that host is absent, and is let go", async ({ muster, pageFor }) => {
  const laptop = await joinHost(muster, "laptop", { lanes: ["build"], labels: ["mac"] });
  const lab = await joinHost(muster, "lab", { lanes: ["build"] });
  const router = await muster.addPerson("router", "orchestrator");
  const page = await pageFor(router);
  await page.goto("/boards/default/new");
  await expect(page.getByRole("button", { name: "Create card" })).toBeEnabled();
  await page.getByLabel("What do you want done?").fill("Sign the app");
  await page.getByLabel("Who should do it?").selectOption("build");
  await page.getByText("More options").last().click();
  await page.getByLabel("Host labels").fill("windows");
  await expect(page.getByText("No host of the lane build has the labels windows")).toBeVisible();
  await page.getByLabel("Host labels").fill("mac");
  await page.getByRole("button", { name: "Create card" }).click();
  const status = page.getByRole("region", { name: "Status" });
  await expect(status).toContainText("About to start");

  const board = await pageFor(router);
  await board.goto("/boards/default");
  const face = board.getByRole("link", { name: /Sign the app/ });
  const run = await laptop.begin();
  await expect(face).toContainText("build on laptop");
  await expect(page.getByRole("button", { name: /Run 1 build on laptop/ })).toBeVisible();
  await muster.call("runner.fail", { ...run, outcome: "interrupted", error: "The runner stopped" }, laptop.token);
  await muster.call("runner.release", run, laptop.token);
  await laptop.stop();
  await expect(face).toContainText("Waits for the host laptop");
  await expect(status).toContainText("Waits for the host laptop");

  await page.getByRole("button", { name: "Change the host: laptop" }).click();
  await page.getByLabel("Start afresh on any host").check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("The card left its workspace on laptop")).toBeVisible();
  await page.getByRole("button", { name: "Change the host labels: mac" }).click();
  await page.getByRole("textbox", { name: "Host labels" }).fill("");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(face).toContainText("About to start");
  await lab.begin();

  const late = { run_id: run.run_id, reason: "The card had gone on.", summary: "Signed it", attachment_ids: [] };
  await muster.call("runner.keepLate", late, laptop.token);
  await expect(page.getByText("handed off from laptop too late")).toBeVisible();
  await expectAccessible(page);

  await page.goto("/fleet");
  await expect(page.getByRole("listitem", { name: "lab" })).toContainText("1 of 4 slots in use");
  await expect(page.getByRole("region", { name: "Hosts" }).getByRole("button")).toHaveCount(0);
});
