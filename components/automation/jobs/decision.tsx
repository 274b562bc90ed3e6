import type { ReactNode } from "react";
import { toast } from "sonner";
import { useOperation, usePerform } from "@/components/data/operations";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Pending } from "@/components/ui/pending";
import { Steady } from "@/components/ui/steady";
import type { JobView } from "@/lib/model/views/jobs";
import { Plan } from "./plan";
import { versionOf } from "./version";

/** Goes under the plan of a job that waits. */
export function Decision({ job }: { job: JobView }): ReactNode {
  const perform = usePerform();
  const mayConfirm = job.moves?.includes("confirm");
  const refusal = mayConfirm ? "Decline" : "Withdraw";
  const seen = { state: job.state, ...versionOf(job) };
  async function confirm(): Promise<void> {
    await perform("jobs.confirm", { job: job.id, hash: job.hash, seen });
    toast.success("The job is confirmed");
  }
  return (
    <Steady identity={`${job.id} ${job.hash}`}>
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="flex-1 text-muted text-xs max-sm:basis-full">
          It waits, and does not run, until {mayConfirm ? "you confirm" : "an orchestrator or an admin confirms"} it.
        </p>
        {job.moves?.includes("remove") && (
          <FormButton
            button={{ children: refusal }}
            title={`${refusal} “${job.name}”?`}
            description="The job is removed. Its records stay."
            verb={refusal}
            danger
            draft={false}
            seen={seen}
            submit={(values, key) => perform("jobs.remove", { job: job.id, seen: values.seen }, key)}
          />
        )}
        {mayConfirm && (
          <ActionButton look="primary" action={confirm}>
            Confirm
          </ActionButton>
        )}
      </div>
    </Steady>
  );
}

/** For the inbox. `otherwise` shows when the entry is about a job that waits for no confirmation. */
export function JobRequest({ id, otherwise }: { id: string; otherwise: ReactNode }): ReactNode {
  const query = useOperation("jobs.show", { job: id });
  const job = query.data;
  if (!job) return <Pending query={query} />;
  if (job.state !== "pending") return otherwise;
  return (
    <>
      <div className="rounded-md bg-sunken p-3">
        <Plan plan={job.plan} zone={job.timezone} />
      </div>
      <Decision job={job} />
    </>
  );
}
