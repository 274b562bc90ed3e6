import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("../../..", import.meta.url));

export default defineConfig({
  resolve: { alias: { "@": root } },
  test: { include: ["lib/testing/release/record.manual.ts"], testTimeout: 120_000 },
});
