import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import type { FiringView } from "@/lib/model/views/jobs";
import { reportStanding } from "../../confirm-job";
import { follow } from "../../follow";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";
import { facts } from "../../text";
import { describeFiring, printOutput } from "./cron-read";

const LOOK_SECONDS = 2;

export function cronControlVerbs(cron: Command, session: Session): void {
  const onJob = (name: string, description: string): Command<[string]> =>
    guardedVerb(cron, name, description).argument("<job>", "its id or name");

  onJob("pause", "Pause a job")
    .option("--reason <text>", "shown with the job")
    .action(async (job, { reason }) => reportStanding(session, await session.write("jobs.pause", { job, reason })));

  onJob("resume", "Resume a paused job from its next due time").action(async (job) =>
    reportStanding(session, await session.write("jobs.resume", { job })),
  );

  onJob("run", "Run a job now, besides its schedule")
    .option("--context <text>", "for this run only")
    .option("--wait", "wait for the run to end, or for its card to be made, and print its output")
    .action(async (job, { context, wait }) => {
      const started = await session.write("jobs.run", { job, context });
      const firing = wait ? await awaitEnd(session, started) : started;
      if (wait) await printOutput(session, firing);
      else await session.report(firing, describeFiring);
      if (firing.state !== "ran" ? wait || hasEnded(firing) : firing.outcome === "failed") session.exitCode = 1;
      if (!wait && !hasEnded(firing) && !(await schedulerRuns(session))) session.warn(NO_SCHEDULER);
    });

  onJob("stop", "Stop a job's runs that are under way. Its schedule goes on").action(async (job) =>
    session.report(await session.write("jobs.stop", { job }), ({ id }) => `Stopped the runs of job ${id}.`),
  );

  onJob("remove", "Remove a job, or decline one that waits. Its records stay")
    .aliases(["rm", "delete"])
    .action(async (job) => reportStanding(session, await session.write("jobs.remove", { job })));

  onJob("webhook", "Make a secret with which a signed request fires the job. An older one stops working")
    .option("--remove", "take the webhook away")
    .action(async (job, { remove }) =>
      session.report(await session.write("jobs.setWebhook", { job, enabled: !remove }), ({ url, secret }) =>
        secret === null ? "The job has no webhook now." : [...facts({ url, secret }), "The secret is shown only once."],
      ),
    );
}

const NO_SCHEDULER = "No scheduler is running, so the run waits for `muster up`.";

function hasEnded({ state }: FiringView): boolean {
  return state !== "queued" && state !== "running";
}

async function schedulerRuns(session: Session): Promise<boolean> {
  const { clocks } = await session.call("fleet.status", {});
  return clocks.some(({ name, state }) => name === "scheduler" && state !== "down");
}

async function awaitEnd(session: Session, started: FiringView): Promise<FiringView> {
  let firing = started;
  let told: string | null = null;
  await follow(session, { intervalSeconds: LOOK_SECONDS }, async () => {
    firing = await session.call("jobs.output", { job: started.job_id, firing_id: started.id });
    if (hasEnded(firing)) return true;
    if (firing.reason && firing.reason !== told) session.warn(describeFiring(firing));
    told = firing.reason;
    if (await schedulerRuns(session)) return false;
    throw new Refusal("conflict", NO_SCHEDULER);
  });
  return firing;
}
