import { defineConfig } from "vitest/config";
import { inRoot, root } from "../../../scripts/lib/project.mjs";

export default defineConfig({
  resolve: { alias: { "@": root } },
  test: { include: [inRoot("lib/testing/release/record.manual.ts")], testTimeout: 120_000 },
});
