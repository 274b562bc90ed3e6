import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useCan } from "@/components/data/session";
import { buttonClass } from "@/components/ui/button-class";
import { FormDialog } from "@/components/ui/dialog";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { Link } from "@/components/ui/link";
import { jobPath } from "@/lib/model/job-words";
import type { JobPlan, JobView } from "@/lib/model/views/jobs";
import { Plan } from "./plan";

export interface Proposal {
  plan: JobPlan;
  zone: string;
  /** Saves exactly what the plan describes. */
  save(confirm: boolean, idempotencyKey: string): Promise<JobView>;
}

interface PlanFormProps {
  propose(values: FormValues): Promise<Proposal>;
  back: string;
  children: ReactNode;
}

/** A form that saves nothing itself: it shows the plan, and only that can be confirmed. */
export function PlanForm({ propose, back, children }: PlanFormProps): ReactNode {
  const [proposal, setProposal] = useState<Proposal>();
  const mayConfirm = useCan("route");
  const router = useRouter();
  async function save(shown: Proposal, key: string): Promise<void> {
    const job = await shown.save(mayConfirm, key);
    toast.success(job.state === "pending" ? "The job waits for a confirmation" : "The job is confirmed");
    router.push(jobPath(job.id));
  }
  return (
    <>
      <Form className="flex flex-col gap-4" submit={(values) => propose(values).then(setProposal)}>
        {children}
        <FormError />
        <div className="flex justify-end gap-2">
          <Link href={back} className={buttonClass()}>
            Cancel
          </Link>
          <SubmitButton>Read the plan</SubmitButton>
        </div>
      </Form>
      {proposal && (
        <FormDialog
          wide
          title="The plan"
          description={
            mayConfirm
              ? "Nothing is saved until you confirm it."
              : "It will wait in the inbox, and will not run, until an orchestrator or an admin confirms it."
          }
          verb={mayConfirm ? "Confirm" : "Ask for confirmation"}
          submit={(_, key) => save(proposal, key)}
          onClose={() => setProposal(undefined)}
        >
          <Plan plan={proposal.plan} zone={proposal.zone} />
        </FormDialog>
      )}
    </>
  );
}
