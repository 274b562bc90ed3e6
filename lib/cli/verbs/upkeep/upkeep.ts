import type { Command } from "@commander-js/extra-typings";
import { plural } from "@/lib/model/format";
import { homeFrom } from "@/lib/platform/system/environment";
import { atLeast } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";

export function upkeepVerbs(program: Command, session: Session): void {
  verb(program, "init", "Make the data folder and its database, if they are not there yet").action(async () => {
    const boards = (await session.call("boards.list", {})).map((board) => board.slug);
    const { env } = session.io;
    const { url } = await session.connection();
    const home = env.MUSTER_URL ? null : homeFrom(env).root;
    await session.report({ home, url, boards }, () => [
      `Muster is set up in ${home ?? url}.`,
      url ? `It is running at ${url}.` : "Start it with `muster up`.",
    ]);
  });

  verb(program, "gc", "Remove archived cards' workspaces, and old logs")
    .option("--log-retention-days <days>", "keep logs for this long; 30 unless given", atLeast(0))
    .option("--event-retention-days <days>", "accepted; events are always kept", atLeast(0))
    .action(async ({ logRetentionDays, eventRetentionDays }) => {
      const removed = await session.call("fleet.gc", { log_retention_days: logRetentionDays });
      if (eventRetentionDays !== undefined) session.warn("Events are kept: Muster never prunes its history.");
      await session.report(
        removed,
        () => `Removed ${plural(removed.workspaces, "workspace")} and ${plural(removed.logs, "log")}.`,
      );
    });
}
