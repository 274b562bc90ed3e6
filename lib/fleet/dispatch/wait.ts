import { z } from "zod";
import { loadHost, standingOf } from "@/lib/fleet/hosts";
import { isRemote } from "@/lib/model/placement";
import { type HostStanding, hostStanding } from "@/lib/model/views/hosts";
import { type Context, inReadTransaction, task } from "@/lib/platform/context";
import { latestCursor } from "@/lib/platform/events";
import { Latch } from "@/lib/platform/system/latch";

/** Also the safety net for what falls due without an event, and short enough for any proxy. */
const WAIT_MS = 5000;

export const waitForChange = task({
  summary: "Wait a few seconds for anything to happen",
  route: "GET /runners/changes",
  access: ["supervise"],
  input: z.strictObject({ cursor: z.int().optional().describe("From the last answer") }),
  output: z.object({
    cursor: z.int(),
    standing: hostStanding.nullable().describe("Null on the server, and for a host that was revoked meanwhile"),
  }),
  async run(scope, { cursor }) {
    const { clock, database } = scope.app;
    const latch = new Latch(clock);
    let isOver = false;
    const cancel = clock.after(WAIT_MS, () => {
      isOver = true;
      latch.raise();
    });
    const unlisten = database.notifier.listen(latch.raise);
    try {
      for (;;) {
        const latest = await inReadTransaction(scope, latestCursor);
        if (latest !== cursor || isOver) {
          return { cursor: latest, standing: await inReadTransaction(scope, standingOfCaller) };
        }
        await latch.wait(WAIT_MS);
      }
    } finally {
      cancel();
      unlisten();
    }
  },
});

async function standingOfCaller(ctx: Context): Promise<HostStanding | null> {
  const { host } = ctx.actor;
  if (!isRemote(host) || (await loadHost(ctx, host)).revokedAt) return null;
  return standingOf(ctx, host);
}
