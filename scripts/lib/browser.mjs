import { accessSync, constants, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { run, step, tool } from "./project.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** @returns {string | undefined} The browser that MUSTER_BROWSER names, or one on PATH. Undefined means Playwright's. */
export function findBrowser() {
  const chosen = process.env.MUSTER_BROWSER;
  if (!chosen) return NAMES.map(findProgram).find(Boolean);
  const found = findProgram(chosen);
  if (!found) throw new Error(`MUSTER_BROWSER is ${chosen}, which is not a program.`);
  return found;
}

/** @returns {Promise<void>} */
export async function ensureBrowser() {
  if (findBrowser()) return;
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    await step("Installing Debian's Chromium", async () => {
      const options = { quiet: true, env: { DEBIAN_FRONTEND: "noninteractive" } };
      await run("apt-get", ["update"], options);
      // Ubuntu has no such package, and goes on to the download.
      if (await run("sh", ["-c", "apt-cache show chromium | grep -q ^Filename"], options)) return;
      await run("apt-get", ["install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation"], options);
    });
    if (findBrowser()) return;
  }
  await step("Getting Playwright's Chromium", () => tool("playwright", ["install", "--only-shell", "chromium"]));
}

/** @param {string} name @returns {string | undefined} */
function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return (name.includes("/") ? [name] : folders.map((folder) => join(folder, name))).find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}
