import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { unitTests } from "./scripts/lib/unit-tests.mjs";

const tests = unitTests();

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: "100%",
    // No test measures time; these only turn a hang into a failure.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    restoreMocks: true,
    tags: [{ name: "exhaustive", description: "Takes many seconds, so `npm run check` skips it", timeout: 600_000 }],
    // Loading the engine takes longer than most files' tests, so files share a process unless they replace a module.
    projects: [
      { extends: true, test: { name: "in-process", include: tests.inProcess, isolate: false } },
      { extends: true, test: { name: "processes", include: tests.processes, isolate: false } },
      { extends: true, test: { name: "mocked", include: tests.mocked } },
    ],
  },
});
