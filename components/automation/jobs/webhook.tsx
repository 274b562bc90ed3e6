import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { ActionButton } from "@/components/ui/button";
import { Dialog, FormButton } from "@/components/ui/dialog";
import { Secret } from "@/components/ui/secret";
import { Steady } from "@/components/ui/steady";
import type { Output } from "@/lib/api/operations/types";
import type { JobView } from "@/lib/model/views/jobs";

export function Webhook({ job }: { job: JobView }): ReactNode {
  const [made, setMade] = useState<Output<"jobs.setWebhook">>();
  const perform = usePerform();
  const mayChange = useCan("route") && job.state !== "pending";
  if (!mayChange && !job.webhook) return null;
  const seen = { webhook: job.webhook };
  const enable = (): Promise<void> => perform("jobs.setWebhook", { job: job.id, enabled: true, seen }).then(setMade);
  return (
    <section aria-label="Webhook" className="panel flex flex-wrap items-center gap-2 px-3.5 py-2.5">
      <p className="min-w-48 flex-1">
        <span className="font-medium">The webhook is {job.webhook ? "on" : "off"}.</span>{" "}
        <span className="wrap-anywhere text-muted">
          {job.webhook
            ? `A POST to /api/hooks/jobs/${job.id} fires the job, if it is signed as Standard Webhooks or GitHub sign theirs.`
            : "With one, a signed request from another system fires the job."}
        </span>
      </p>
      <Steady identity={String(job.webhook)}>
        {mayChange && !job.webhook && <ActionButton action={enable}>Turn on</ActionButton>}
        {mayChange && job.webhook && (
          <>
            <FormButton
              button={{ children: "New secret" }}
              title="Replace the secret?"
              description="Requests that are signed with the old one will be refused."
              verb="Replace"
              draft={false}
              submit={enable}
            />
            <FormButton
              button={{ children: "Turn off" }}
              title="Turn off the webhook?"
              description="Its secret is forgotten. Turning it on again makes a new one."
              verb="Turn off"
              draft={false}
              danger
              submit={(_, key) => perform("jobs.setWebhook", { job: job.id, enabled: false, seen }, key)}
            />
          </>
        )}
      </Steady>
      {made?.url && made.secret && (
        <Dialog
          title="The webhook is on"
          description="Copy the secret now. It is shown once."
          onClose={() => setMade(undefined)}
        >
          <div className="flex flex-col gap-4">
            <Secret label="Address" value={made.url} />
            <Secret label="Signing secret" value={made.secret} />
          </div>
        </Dialog>
      )}
    </section>
  );
}
