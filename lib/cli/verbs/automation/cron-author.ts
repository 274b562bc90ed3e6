import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { editsOf } from "@/lib/model/seen";
import { confirmPlan, reportStanding } from "../../confirm-job";
import { usageError } from "../../options";
import { guardedVerb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { fieldsFrom, withJobOptions, yesOption } from "./cron-options";

export function cronAuthorVerbs(cron: Command, session: Session): void {
  withJobOptions(writeVerb(cron, "create", "Create a job. It is scheduled once it is confirmed"))
    .alias("add")
    .argument("<schedule>", 'such as "in 2h", "every 30m", "weekdays at 9am" or "0 9 * * 1"')
    .argument("[prompt]", "what to say to the lane")
    .action(async (schedule, prompt, options) => {
      if (prompt !== undefined && options.prompt !== undefined) throw usageError("Give the prompt once.");
      const fields = await fieldsFrom(session.io, { prompt, ...options });
      const job = { ...fields, schedule, board: session.board };
      const { plan, hash } = await session.call("jobs.preview", job);
      const confirm = await confirmPlan(session, plan, options.yes);
      await reportStanding(session, await session.write("jobs.create", { ...job, confirm, hash }));
    });

  withJobOptions(guardedVerb(cron, "edit", "Change a job; none clears a field. Unconfirmed, a change stops the job"))
    .alias("update")
    .argument("<job>", "its id or name")
    .option("--schedule <schedule>", "a new schedule")
    .action(async (ref, options) => {
      const { id, board, card } = await session.call("jobs.show", { job: ref });
      const { card: template, ...fields } = await fieldsFrom(session.io, options, card);
      // Only what the flags change is sent, so that nobody else's edit of the card is undone.
      const ofCard = card && template ? { card_changes: editsOf(template, card) } : { card: template };
      const changes = { ...fields, ...ofCard, schedule: options.schedule };
      if (Object.values(changes).every((value) => value === undefined)) {
        throw usageError("Name something to change. `muster cron edit --help` lists the options.");
      }
      const { plan, hash } = await session.call("jobs.preview", { ...changes, job: id, board });
      const confirm = await confirmPlan(session, plan, options.yes);
      await reportStanding(session, await session.write("jobs.update", { ...changes, job: id, confirm, hash }));
    });

  guardedVerb(cron, "confirm", "Read the plan of a job that waits, and put it on its schedule")
    .argument("<job>", "its id or name")
    .option("--hash <hash>", "refuse unless this is the hash of the plan that you read")
    .addOption(yesOption())
    .action(async (ref, { yes, hash: read }) => {
      const { id, name, state, plan, hash } = await session.call("jobs.show", { job: ref });
      if (state !== "pending") throw new Refusal("conflict", `"${name}" waits for no one: it is ${state}.`);
      if (!(await confirmPlan(session, plan, yes))) throw usageError("There is no terminal to ask on. Add --yes.");
      // With --yes, the plan that was just printed has not been read.
      await reportStanding(
        session,
        await session.write("jobs.confirm", { job: id, hash: read ?? (yes ? undefined : hash) }),
      );
    });
}
