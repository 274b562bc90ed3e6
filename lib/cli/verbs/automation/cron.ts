import type { Command } from "@commander-js/extra-typings";
import { atLeast, nullIfNone, usageError } from "../../options";
import { group } from "../../plain";
import { guardedVerb, verb } from "../../program";
import type { Session } from "../../session";
import { facts } from "../../text";
import { cronAuthorVerbs } from "./cron-author";
import { cronControlVerbs } from "./cron-control";
import { cronReadVerbs } from "./cron-read";

const MAX_PREVIEWED = 10_000;

export const cronVerbs = group("cron", "Schedule cards, prompts and scripts", [
  cronReadVerbs,
  previewVerb,
  cronAuthorVerbs,
  cronControlVerbs,
  defaultsVerb,
]);

function previewVerb(cron: Command, session: Session): void {
  verb(cron, "preview", "Say a schedule in words, and list its next runs. Needs no server")
    .argument("<schedule>", 'such as "weekdays at 9am", "every 30m" or "0 9 * * 1"')
    .option("--tz <zone>", "such as Europe/Berlin; this machine's unless given")
    .option("--from <time>", "an ISO time to count from; now unless given")
    .option("--count <number>", "how many runs", atLeast(1), 5)
    .action(async (text, { tz = Intl.DateTimeFormat().resolvedOptions().timeZone, from, count }) => {
      if (count > MAX_PREVIEWED) throw usageError(`--count can be at most ${MAX_PREVIEWED}.`);
      const schedules = await import("@/lib/model/schedules");
      const zone = schedules.parseZone(tz);
      const after = from === undefined ? session.io.clock.now() : schedules.parseInstant(from, zone);
      if (!after) throw usageError(`--from takes an ISO time such as 2027-03-01T09:00:00Z, and "${from}" is not one.`);
      const schedule = schedules.parseSchedule(text, zone, after);
      const runs = schedules.nextRuns(schedule, after, count).map((run) => run.toISOString());
      await session.report(runs, () => [
        schedules.describeSchedule(schedule),
        ...runs.map((run) => `  ${run.replace(".000", "")}  ${schedules.describeInstant(run, zone)}`),
      ]);
    });
}

function defaultsVerb(cron: Command, session: Session): void {
  guardedVerb(cron, "defaults", "Show or change the defaults for jobs")
    .option("--model <model>", "for a job that pins none; none leaves it to the lane")
    .option("--provider <provider>", "that model's provider, or none")
    .option("--tz <zone>", "for new jobs; none means the server's")
    .action(async ({ model, provider, tz }) => {
      const changes = { model: nullIfNone(model), provider: nullIfNone(provider), timezone: nullIfNone(tz) };
      const defaults = Object.values(changes).some((value) => value !== undefined)
        ? await session.write("jobs.setDefaults", changes)
        : await session.call("jobs.defaults", {});
      await session.report(defaults, () =>
        facts({
          model: defaults.model ?? "the lane's",
          provider: defaults.provider,
          "time zone": defaults.timezone ?? "the server's",
        }),
      );
    });
}
