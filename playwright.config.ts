import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/lib/browser.mjs";

/** What people do every day. `npm test` runs these, and `npm run test:slow` runs every other file. */
const JOURNEYS = [
  "board",
  "card",
  "conversations",
  "cron",
  "day",
  "drafts",
  "forms",
  "inbox",
  "journey",
  "review",
  "tutorial",
].map((name) => `${name}.spec.ts`);

// No test measures time; the timeouts only turn a hang into a failure.
export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 768 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findBrowser(),
      args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
    },
  },
  projects: [
    { name: "journeys", testMatch: JOURNEYS },
    { name: "browser", testIgnore: [...JOURNEYS, "packaging.spec.ts"] },
    // Each of these installs the package, which compiles SQLite.
    { name: "packaging", testMatch: "packaging.spec.ts", timeout: 1_500_000 },
  ],
});
