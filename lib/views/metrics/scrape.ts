import { Readable } from "node:stream";
import { z } from "zod";
import { forbid, task } from "@/lib/platform/context";

export const scrapeMetrics = task({
  summary: "Read the metrics, in Prometheus' text format",
  route: "GET /metrics",
  access: ["read"],
  input: z.strictObject({}),
  output: z.object({ text: z.string() }),
  async run(scope) {
    if (scope.actor.boards !== null || scope.actor.run) {
      throw forbid("Metrics cover every board, and this credential is bound to some. Use that of a viewer of all.");
    }
    // Loaded on demand, so that no other command pays for prom-client.
    const { collectMetrics } = await import("./collect");
    return { text: await collectMetrics(scope) };
  },
  download: (_app, { text }) => ({
    filename: "metrics.txt",
    contentType: "text/plain; version=0.0.4; charset=utf-8",
    size: Buffer.byteLength(text),
    content: Readable.from([Buffer.from(text)]),
  }),
});
