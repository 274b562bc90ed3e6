import { z } from "zod";
import { loadHost, standingOf } from "@/lib/fleet/hosts";
import { isRemote } from "@/lib/model/placement";
import { type HostStanding, hostStanding } from "@/lib/model/views/hosts";
import { type Context, inReadTransaction, task, waitFor } from "@/lib/platform/context";
import { latestCursor } from "@/lib/platform/events";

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
    const changed = async (ctx: Context): Promise<number | null> => {
      const latest = await latestCursor(ctx);
      return latest === cursor ? null : latest;
    };
    const latest = (await waitFor(scope, changed, WAIT_MS)) ?? cursor ?? 0;
    return { cursor: latest, standing: await inReadTransaction(scope, standingOfCaller) };
  },
});

async function standingOfCaller(ctx: Context): Promise<HostStanding | null> {
  const { host } = ctx.actor;
  if (!isRemote(host) || (await loadHost(ctx, host)).revokedAt) return null;
  return standingOf(ctx, host);
}
