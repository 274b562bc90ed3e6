import { Pause, Pencil, Play, Square, Zap } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { editJobPath, recordsInput } from "@/components/shared/job-address";
import { ActionButton } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { FormButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import type { JobView } from "@/lib/model/views/jobs";
import { useMayEdit } from "./may-edit";
import { isUnderWay } from "./record";

export function JobControls({ job: view }: { job: JobView }): ReactNode {
  const { id: job, state, name } = view;
  const perform = usePerform();
  const router = useRouter();
  const controls = useCan("route") && state !== "pending";
  // The last record alone would not do: it may be a due time that was skipped because of the run.
  const underWay = useOperation("jobs.firings", recordsInput(job)).data?.some(isUnderWay);
  if (!useMayEdit(view)) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {controls && underWay && (
        <ActionButton action={() => perform("jobs.stop", { job })}>
          <Square /> Stop
        </ActionButton>
      )}
      {controls && (
        <ActionButton action={() => perform("jobs.run", { job })}>
          <Zap /> Run now
        </ActionButton>
      )}
      {state === "scheduled" && (
        <ActionButton action={() => perform("jobs.pause", { job })}>
          <Pause /> Pause
        </ActionButton>
      )}
      {state === "paused" && (
        <ActionButton look="primary" action={() => perform("jobs.resume", { job })}>
          <Play /> Resume
        </ActionButton>
      )}
      <Link href={editJobPath(job)} className={buttonClass()}>
        <Pencil /> Edit
      </Link>
      {controls && (
        <FormButton
          button={{ look: "danger", children: "Remove" }}
          title={`Remove “${name}”?`}
          description="It never runs again, and a run that is under way is stopped. Its records and cards stay."
          verb="Remove"
          danger
          submit={(_, key) => perform("jobs.remove", { job }, key).then(() => router.push("/cron"))}
        />
      )}
    </div>
  );
}
