import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    include: ["{lib,workers,components,scripts}/**/*.test.{ts,tsx}"],
    // No test measures time; these only turn a hang into a failure.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
