// Follows docs/start/tutorial.md as a reader would. To renew its pictures and the README's:
//   MUSTER_SHOTS=docs/images npx playwright test tutorial
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import MarkdownIt from "markdown-it";
import { CHECKOUT, execute, expect, type Install, test } from "./support";

const TUTORIAL = readFileSync(join(CHECKOUT, "docs/start/tutorial.md"), "utf8");
const SHOTS = process.env.MUSTER_SHOTS;

/** Each `sh` block, with the `text` block after it, which shows what it prints. */
function readSteps() {
  const blocks = new MarkdownIt().parse(TUTORIAL, {}).filter((token) => token.type === "fence");
  return blocks.flatMap(({ info, content }, index) => {
    const next = blocks[index + 1];
    return info === "sh" ? [{ commands: content, shown: next?.info === "text" ? next.content : "…" }] : [];
  });
}

/** A line "…" on the page stands for any lines. Card ids and the port differ from one reader to the next. */
function expectOutput(printed: string, shown: string) {
  const general = (text: string) => text.replace(/t_[0-9a-f]{8}/g, "ID").replace(/(127\.0\.0\.1):\d+/g, "$1");
  const parts = general(shown).split(/^…$\n?/m);
  const pattern = parts.map((part) => part.replace(/[^\w\s]/g, "\\$&")).join("[^]*");
  expect(general(printed)).toMatch(new RegExp(`^${pattern}$`));
}

/** The reader's second terminal, whose directory and variables last from one block to the next. */
function openTerminal(muster: Install) {
  const bin = muster.makeFolder("bin");
  symlinkSync(muster.bin, join(bin, "muster"));
  const state = join(muster.folder, "terminal");
  writeFileSync(state, "");
  const env = { ...muster.env, PATH: `${bin}:${muster.env.PATH}` };
  return async ({ commands, shown }: { commands: string; shown: string }) => {
    const script = `. "$1"; cd "$PWD"\n${commands}export -p > "$1"`;
    const { code, stdout, stderr } = await execute("sh", ["-aec", script, "sh", state], { cwd: muster.folder, env });
    expect({ code, stderr }, commands).toEqual({ code: 0, stderr: "" });
    expectOutput(stdout, shown);
  };
}

/** The name of something on the screen, which the tutorial must give in bold. */
function bold(name: string) {
  expect(TUTORIAL).toContain(`**${name}**`);
  return name;
}

async function photograph(page: Page, name: string, height: number) {
  if (!SHOTS) return;
  await page.setViewportSize({ width: 1366, height });
  // A click on nothing takes the focus ring and the hover off the last control.
  await page.mouse.click(0, 0);
  await page.screenshot({ path: join(SHOTS, `${name}.png`), animations: "disabled" });
}

test("the tutorial's commands print what it shows, and its browser steps work", async ({ muster, page }) => {
  const [start, project, lane, card, child, result, sample, ...untried] = readSteps();
  expect(untried).toEqual([]);
  const type = openTerminal(muster);
  const region = (name: string) => page.getByRole("region", { name, exact: true });

  // The fixture has run this command, on a free port.
  expect(start.commands).toBe("muster up\n");
  expectOutput(muster.output.slice(muster.output.indexOf("Muster is running")), `${start.shown}…`);
  await page.goto(muster.setupLink as string);
  await page.getByLabel("Name").fill("admin");
  await page.getByLabel("Password").fill("a long password");
  await page.getByRole("button", { name: bold("Save and continue") }).click();
  await expect(page.getByText("No cards yet")).toBeVisible();

  for (const step of [project, lane, card, child]) await type(step);
  await expect(region(bold("Todo"))).toContainText(/Write the release note.*Waits for t_\w+ \(review\)/);
  await expect(region(bold("Review"))).toContainText("Fix the order total");
  await photograph(page, "tutorial-board", 320);

  await page.getByRole("link", { name: /^Review/ }).click();
  await expect(region(bold("The system checked"))).toContainText("node total.test.js exit 0");
  await expect(region(bold("The agent says"))).toContainText("The total now adds the prices.");
  await expect(region("Diff")).toContainText("sum + price");
  await photograph(page, "review", 680);
  await page.getByText(bold("Did not pass")).click();
  await expect(page.getByText("It all looks fine to me.")).toBeVisible();

  await page.getByRole("button", { name: bold("Approve and land on main") }).click();
  await expect(page.getByText("has landed on main")).toBeVisible();
  await type(result);

  await type(sample);
  await page.reload();
  await page.getByRole("button", { name: "Switch board" }).click();
  await page.getByText(bold("Shop operations")).click();
  await expect(region("Blocked")).toContainText("List the large orders");
  if (!SHOTS) return;
  await expect(region("Review")).toContainText("Fix free shipping");
  await expect(region("Running")).toContainText(/Totalling.*Reading.*Read \d/);
  await photograph(page, "board", 560);
});
