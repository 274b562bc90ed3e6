import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page, expect as pageExpect } from "@playwright/test";
import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { Install } from "@/e2e/support/install";
import { SESSION_COOKIE } from "@/lib/api/http/security";
import playwright from "@/playwright.config";
import { opencode } from "./support/opencode";
import type { ChatMessage, ModelReply } from "./support/scripted-model";
import { prepareLane } from "./support/stage";

// The server's clock is real, and a heartbeat or a loop waits a minute at the least.
const sees = pageExpect.configure({ timeout: 180_000 });

async function signIn(muster: Install, name: string): Promise<Page> {
  const { sign_in_url } = await muster.addPerson(name, "admin");
  const { session } = await muster.call("sessions.redeemLink", { token: sign_in_url.split("/").at(-1) ?? "" });
  const browser = await chromium.launch(playwright.use?.launchOptions);
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ baseURL: muster.url, viewport: playwright.use?.viewport });
  await context.addCookies([{ name: SESSION_COOKIE, value: session, url: muster.url }]);
  return context.newPage();
}

test("opencode runs a gated goal, a heartbeat and a self-paced loop across a restart", {
  timeout: 600_000,
}, async () => {
  let restarted = false;
  let letFinish = (): void => {};
  const watched = new Promise<ModelReply>((resolve) => {
    letFinish = () => resolve({ text: "The flag is up." });
  });
  const afterRestart: ChatMessage[][] = [];
  const { lane } = await prepareLane(opencode, ({ messages }) => {
    if (restarted) afterRestart.push(messages);
    if (messages.at(-1)?.role === "tool") return watched;
    const prompt = messages.findLast(({ role }) => role === "user")?.content ?? "";
    if (prompt.includes("Check the kettle")) {
      const word = messages.map(({ content }) => /^I will remember (\w+)/.exec(content)?.[1]).find(Boolean);
      return { text: restarted ? `The kettle is on, and the word is ${word}.` : "The kettle is cold." };
    }
    if (prompt.includes("Watch the oven")) return { text: restarted ? "Baked.\nLOOP_COMPLETE" : "Still baking." };
    if (prompt.includes("No such file")) return opencode.shell("touch flag");
    if (prompt.includes("Raise the flag")) return { text: "Surely it is up already." };
    return { text: `I will remember ${/The word is (\w+)/.exec(prompt)?.[1]}.` };
  });

  const muster = new Install();
  onTestFinished(() => muster.dispose());
  onTestFailed(() => console.error(muster.output));
  await muster.start();
  await muster.call("lanes.add", lane);
  const workdir = muster.makeFolder("work");
  const page = await signIn(muster, "chief");
  const transcript = page.getByRole("log", { name: "Transcript" });
  const panel = (name: string) => page.getByRole("region", { name, exact: true });
  const reply = (text: string) => transcript.getByRole("article", { name: "From coder" }).filter({ hasText: text });
  const say = async (text: string): Promise<void> => {
    const box = page.getByRole("textbox", { name: "Message" });
    await box.fill(text);
    await box.press("Enter");
    await sees(box).toHaveValue("");
  };

  await page.goto("/conversations");
  await page.getByRole("button", { name: "Start a conversation" }).click();
  await page.getByText("More options").click();
  await page.getByLabel("Working folder").fill(workdir);
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await say("The word is marmalade.");
  await sees(reply("I will remember marmalade.")).toBeVisible();

  await say("/goal Raise the flag\ngate: ls flag");
  await sees(transcript.getByRole("img", { name: "Failed" })).toBeVisible();
  await sees(panel("The turn so far")).toContainText(/→ .*touch flag/);
  await sees(panel("Goal")).toContainText("Active");
  letFinish();
  await sees(transcript.getByRole("img", { name: "Passed" })).toBeVisible();
  await sees(panel("Goal")).toContainText("Done");
  expect(existsSync(join(workdir, "flag"))).toBe(true);

  await say("/loop Watch the oven");
  await sees(reply("Still baking.")).toBeVisible();
  await sees(panel("Loop")).toContainText("self-paced");
  await say("/heartbeat every 1m Check the kettle");
  await sees(panel("Heartbeat")).toContainText("Active");

  await muster.stop();
  restarted = true;
  await muster.start("up", ["--port", new URL(muster.url).port]);

  // The page is not reloaded: it finds the new server by itself.
  await sees(reply("The kettle is on, and the word is marmalade.").first()).toBeVisible();
  await sees(reply("Baked.")).toBeVisible();
  await sees(panel("Loop")).toContainText("Done");
  await sees(panel("Heartbeat")).toContainText("Active");
  // The agent's own history holds these as its replies; a view from Muster would quote them inside a prompt.
  const remembered = afterRestart[0]?.filter(({ role }) => role === "assistant").map(({ content }) => content);
  expect(remembered).toEqual(
    expect.arrayContaining(["I will remember marmalade.", "The flag is up.", "Still baking."]),
  );

  await page.reload();
  for (const text of ["I will remember", "Surely it is up", "The flag is up.", "Baked."]) {
    await sees(reply(text)).toHaveCount(1);
  }
  expect(await muster.json(["list"])).toEqual([]);
});
