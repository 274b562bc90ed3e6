import { findProgram, installFromDebian } from "./programs.mjs";
import { step, tool } from "./project.mjs";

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
  // Ubuntu has no such package, and goes on to the download.
  await installFromDebian("Chromium", "chromium", "fonts-liberation");
  if (findBrowser()) return;
  await step("Getting Playwright's Chromium", () => tool("playwright", ["install", "--only-shell", "chromium"]));
}
