import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    include: ["{lib,workers,components,scripts}/**/*.test.{ts,tsx}"],
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: "100%",
    // No test measures time; these only turn a hang into a failure.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
