import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { toast } from "sonner";
import { useDraftPlace } from "@/components/data/drafts";
import { useCan } from "@/components/data/session";
import { showRefusal } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { DiscardButton, DraftNotice, Form, FormError, type FormProps, SubmitButton } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { isRefusal } from "@/lib/model/errors";
import { jobPath } from "@/lib/model/job-words";
import type { JobPlan, JobView } from "@/lib/model/views/jobs";
import { Plan } from "./plan";

export interface Proposal {
  plan: JobPlan;
  zone: string;
  /** Saves exactly what the plan describes. */
  save(confirm: boolean, idempotencyKey: string): Promise<JobView>;
}

interface PlanFormProps extends Pick<FormProps, "seen" | "onReset"> {
  draft: string;
  propose(values: FormValues): Promise<Proposal>;
  back: string;
  children: ReactNode;
}

/** A form that saves nothing itself: it shows the plan, and only that can be confirmed. */
export function PlanForm({ propose, back, children, ...form }: PlanFormProps): ReactNode {
  const [proposal, setProposal] = useState<Proposal>();
  const mayConfirm = useCan("route");
  const router = useRouter();
  const element = useRef<HTMLFormElement>(null);
  const draft = useDraftPlace(form.draft);
  async function save(shown: Proposal, key: string): Promise<void> {
    const job = await shown.save(mayConfirm, key).catch((error: unknown) => {
      if (!isRefusal(error, "conflict")) throw error;
      // This plan is out of date. The form shows the conflict beside what was typed, or else the new plan.
      showRefusal(error);
      setProposal(undefined);
      element.current?.requestSubmit();
    });
    if (!job) return;
    draft.write(undefined);
    toast.success(job.state === "pending" ? "The job waits for a confirmation" : "The job is confirmed");
    router.push(jobPath(job.id));
  }
  return (
    <>
      <Form
        {...form}
        ref={element}
        after="keep"
        className="flex flex-col gap-4"
        submit={(values) => propose(values).then(setProposal)}
      >
        <DraftNotice />
        {children}
        <FormError />
        <div className="flex justify-end gap-2">
          <DiscardButton onClick={() => router.push(back)}>Cancel</DiscardButton>
          <SubmitButton>Read the plan</SubmitButton>
        </div>
      </Form>
      {proposal && (
        <FormDialog
          wide
          draft={false}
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
