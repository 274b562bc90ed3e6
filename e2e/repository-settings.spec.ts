import type { Page } from "@playwright/test";
import { execute, expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { joinHost } from "./support/hosts";

const press = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true }).click();

test("on a phone, an admin adds a repository and makes it the board's, and new cards get it", async ({
  muster,
  pageFor,
}) => {
  const [path, plain] = [muster.makeFolder("shop"), muster.makeFolder("plain")];
  const git = (...args: string[]) => execute("git", args, { cwd: path, env: muster.env });
  await git("init", "-b", "trunk");
  await git("-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--allow-empty", "-m", "Begin");
  await muster.call("gates.add", { name: "tests", command: "true" });
  const page = await pageFor(await muster.addPerson("chief", "admin"), { viewport: { width: 390, height: 844 } });
  const [dialog, shop] = [page.getByRole("dialog"), page.getByRole("list", { name: "shop" })];
  const submit = async (name: string) => {
    await press(dialog, name);
    await expect(dialog).toHaveCount(0);
  };

  await page.goto("/settings/repositories");
  await press(page, "Add a repository");
  await dialog.getByLabel("Name", { exact: true }).fill("shop");
  await dialog.getByLabel("Path or URL").fill(plain);
  await dialog.getByLabel("Approved work").selectOption("merge");
  await dialog.getByLabel("tests").check();
  await press(dialog, "Add");
  await expect(dialog.getByRole("alert")).toContainText("is not a git repository");
  await expectAccessible(page);
  await dialog.getByLabel("Path or URL").fill(path);
  await submit("Add");
  await expect(shop).toContainText("Merges into trunk on approval");

  const twoLines = "make\nmake check";
  await muster.call("repos.update", { name: "shop", gates: [twoLines, "tests"], gate_timeout: 90 });
  await expect(shop).toContainText("make");
  await press(shop, "Edit");
  await dialog.getByLabel("Set-up command").fill("npm ci");
  await submit("Save");
  expect(await muster.call("repos.show", { name: "shop" })).toMatchObject({
    setup: "npm ci",
    gates: [{ command: twoLines, timeout_seconds: 90 }, { name: "tests" }],
  });

  await (await joinHost(muster, "laptop", { lanes: ["designer"] })).stop();
  await press(shop, "Add a place");
  await dialog.getByLabel("Path or URL").fill("/Users/ada/shop");
  await submit("Add");
  await expect(shop).toContainText("Not checked yet");
  await press(shop, "Make home: shop on laptop");
  await press(dialog, "Make home");
  await expect(dialog.getByRole("alert")).toContainText("laptop did not answer");
  await press(dialog, "Cancel");
  await press(shop, "Remove the place of shop on laptop");
  await submit("Remove");
  await expect(shop).not.toContainText("laptop");

  const request = await muster.call("requests.create", { board: "default", what: "Fix the totals" });
  await page.goto("/inbox");
  await page.getByLabel("Who should do it?").selectOption("chief");
  await page.getByLabel("Repository").selectOption("shop");
  await press(page, "Route");
  await expect.poll(async () => (await muster.show(request.id)).task.repo).toBe("shop");
  await muster.call("cards.archive", { id: request.id });

  await page.goto("/settings/boards");
  await press(page, "Edit");
  await dialog.getByLabel("Repository").selectOption("shop");
  await submit("Save");
  const create = async (choose?: () => Promise<unknown>) => {
    await page.goto("/boards/default/new");
    await page.getByLabel("What do you want done?").fill("Count the stock");
    await choose?.();
    await press(page, "Create card");
    await page.waitForURL(/cards\/t_/);
    return (await muster.show(page.url().split("/").at(-1) ?? "")).task;
  };
  const choice = page.getByLabel("Repository", { exact: true });
  const usual = await create();
  expect(usual.repo).toBe("shop");
  expect((await create(() => choice.selectOption("None: a scratch folder"))).workspace_kind).toBe("scratch");
  const byPath = await create(async () => {
    await choice.selectOption("Another one, by its path");
    await page.getByLabel("Git repository").fill(plain);
  });
  expect(byPath).toMatchObject({ repo: null, repository: plain });

  await page.goto("/settings/repositories");
  await press(shop, "Remove");
  await expect(dialog.getByRole("link")).toContainText(["board default", usual.id]);
  await expect(dialog.getByRole("button", { name: "Remove" })).toBeDisabled();
});
