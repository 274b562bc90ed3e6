import { z } from "zod";
import { inReadTransaction, task } from "@/lib/core";
import { latestCursor } from "@/lib/events";
import { isRemote, standingOf } from "@/lib/hosts";
import { hostStanding } from "@/lib/model/views/hosts";
import { Latch } from "@/lib/system/latch";

/** Also the safety net for what falls due without an event, and short enough for any proxy. */
const WAIT_MS = 5000;

export const waitForChange = task({
  summary: "Wait a few seconds for anything to happen",
  route: "GET /runners/changes",
  access: ["supervise"],
  input: z.strictObject({ cursor: z.int().optional().describe("From the last answer") }),
  output: z.object({ cursor: z.int(), standing: hostStanding.nullable().describe("Null on the server") }),
  async run(scope, { cursor }) {
    const { clock, database } = scope.app;
    const latch = new Latch(clock);
    let isOver = false;
    const cancel = clock.after(WAIT_MS, () => {
      isOver = true;
      latch.raise();
    });
    const unlisten = database.bell.listen(latch.raise);
    try {
      for (;;) {
        const latest = await inReadTransaction(scope, latestCursor);
        if (latest !== cursor || isOver) {
          const { host } = scope.actor;
          const standing = isRemote(host) ? await inReadTransaction(scope, (ctx) => standingOf(ctx, host)) : null;
          return { cursor: latest, standing };
        }
        await latch.wait(WAIT_MS);
      }
    } finally {
      cancel();
      unlisten();
    }
  },
});
